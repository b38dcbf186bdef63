#define HWY_TARGET_INCLUDE "ops/polar/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/map-inl.h"
#include "ops/polar/kernels.h"
#include "simd/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Direction {
  template <class D, class V>
  static HWY_INLINE Several<V, 2> Apply(D d, V angle) {
    const SinAndCos<V> both = SinCos(d, angle);
    return {{both.cos, both.sin}};
  }
};

struct Scale {
  template <class D, class V>
  static HWY_INLINE ComplexVec<V> Apply(D /*d*/, V length, V cos, V sin) {
    return {length * cos, length * sin};
  }
};

struct Fused {
  template <class D, class V>
  static HWY_INLINE ComplexVec<V> Apply(D d, V length, V angle) {
    const SinAndCos<V> both = SinCos(d, angle);
    return Scale::Apply(d, length, both.cos, both.sin);
  }
};

constexpr KernelTable kFused = {
    {DType::kFloat, kVectorKernel<Fused, Complex<float>, float, float>},
    {DType::kDouble, kVectorKernel<Fused, Complex<double>, double, double>}};
constexpr KernelTable kDirection = {
    {DType::kFloat, kVectorKernel<Direction, Planes<float, 2>, float>},
    {DType::kDouble, kVectorKernel<Direction, Planes<double, 2>, double>}};
constexpr KernelTable kScale = {
    {DType::kFloat, kVectorKernel<Scale, Complex<float>, float, float, float>},
    {DType::kDouble, kVectorKernel<Scale, Complex<double>, double, double, double>}};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

constinit const Kernels kPolarKernels = FOOTHILL_PER_TARGET(kFused);
constinit const Kernels kDirectionKernels = FOOTHILL_PER_TARGET(kDirection);
constinit const Kernels kScaleKernels = FOOTHILL_PER_TARGET(kScale);

}  // namespace foothill::ops
#endif
