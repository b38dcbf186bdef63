#define HWY_TARGET_INCLUDE "ops/cross/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/map-inl.h"
#include "ops/cross/kernels.h"
#include "simd/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// a * b - c * e.
template <class D, class V>
HWY_INLINE V Determinant(D d, V a, V b, V c, V e) {
  if constexpr (std::is_integral_v<hn::TFromD<D>>) {
    return WrappingMul(d, a, b) - WrappingMul(d, c, e);
  } else {
    return DifferenceOfProducts(a, b, c, e);
  }
}

/// The terms are paired so that each pair cancels exactly in the product of a vector with itself.
template <class D, class V>
HWY_INLINE ComplexVec<V> Determinant(D /*d*/, ComplexVec<V> a, ComplexVec<V> b, ComplexVec<V> c,
                                     ComplexVec<V> e) {
  return {
      DifferenceOfProducts(a.re, b.re, c.re, e.re) - DifferenceOfProducts(a.im, b.im, c.im, e.im),
      DifferenceOfProducts(a.re, b.im, c.im, e.re) + DifferenceOfProducts(a.im, b.re, c.re, e.im)};
}

struct Cross {
  template <class D, class V>
  static HWY_INLINE Several<V, 3> Apply(D d, V ax, V ay, V az, V bx, V by, V bz) {
    return {{Determinant(d, ay, bz, az, by), Determinant(d, az, bx, ax, bz),
             Determinant(d, ax, by, ay, bx)}};
  }

  template <class D, class V>
  static HWY_INLINE Several<V, 3> Apply(D d, Several<V, 3> a, Several<V, 3> b) {
    return Apply(d, a.at[0], a.at[1], a.at[2], b.at[0], b.at[1], b.at[2]);
  }
};

template <class... T>
constexpr KernelTable kOfTriples = {
    {DTypeOf<T>(), kVectorKernel<Cross, Triple<T>, Triple<T>, Triple<T>>}...};

template <class... T>
constexpr KernelTable kOfPlanes = {
    {DTypeOf<T>(), kVectorKernel<Cross, Planes<T, 3>, T, T, T, T, T, T>}...};

constexpr KernelTable kTriples =
    kOfTriples<uint8_t, uint16_t, uint32_t, uint64_t, float, double>.IgnoringSign();
constexpr KernelTable kPlanes =
    kOfPlanes<uint8_t, uint16_t, uint32_t, uint64_t, float, double, Complex<float>, Complex<double>>.IgnoringSign();

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

constinit const Kernels kCrossTripleKernels = FOOTHILL_PER_TARGET(kTriples);
constinit const Kernels kCrossPlaneKernels = FOOTHILL_PER_TARGET(kPlanes);

}  // namespace foothill::ops
#endif
