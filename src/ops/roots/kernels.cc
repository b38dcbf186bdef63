#define HWY_TARGET_INCLUDE "ops/roots/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "ops/roots/declarations.h"
#include "simd/cbrt-inl.h"
#include "simd/complex-inl.h"
#include "simd/hypot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Root {
  static HWY_INLINE auto Apply(auto /*d*/, auto x) { return hn::Sqrt(x); }
};

struct InverseRoot {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Set(d, 1) / hn::Sqrt(x); }
};

struct Inverse {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Set(d, 1) / x; }

  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, ComplexVec<V> z) {
    return ComplexDiv(d, ComplexVec<V>{hn::Set(d, 1), hn::Zero(d)}, z);
  }
};

constexpr int kVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;

struct CubeRoot {
  static HWY_INLINE auto Apply(auto d, auto x) {
    return Cbrt(d, x, std::make_index_sequence<kVectors>());
  }
};

/// One step of a kernel whose formula takes Several vectors.
template <class Formula, class Out, class In>
struct SeveralStep : VectorStep<Formula, Adjacent<Out, kVectors>, Adjacent<In, kVectors>> {
  static constexpr int kGroup = kVectors * VectorStep<Formula, Out, In>::kGroup;
};

struct Length {
  static HWY_INLINE auto Apply(auto d, auto x, auto y) { return Hypot(d, x, y); }
};

/// These wait for the divider, so that kernels for half types get their conversions for nothing.
template <class Formula>
constexpr KernelTable kDividing = kUnary<Formula, float, double> + kHalves<Formula>;

constexpr KernelTable kRoot = kDividing<Root>;
constexpr KernelTable kInverseRoot = kDividing<InverseRoot>;
constexpr KernelTable kInverse =
    kDividing<Inverse> + kUnary<Inverse, Complex<float>, Complex<double>>;
constexpr KernelTable kCubeRoot = {
    {DType::kFloat, KernelOf<SeveralStep, CubeRoot, float, float>::Describe()},
    {DType::kDouble, KernelOf<SeveralStep, CubeRoot, double, double>::Describe()}};
constexpr KernelTable kLength = kBinary<Length, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kSqrt, kRoot);
FOOTHILL_REGISTER_ELEMENTWISE(kRsqrt, kInverseRoot);
FOOTHILL_REGISTER_ELEMENTWISE(kReciprocal, kInverse);
FOOTHILL_REGISTER_ELEMENTWISE(kCbrt, kCubeRoot);
FOOTHILL_REGISTER_ELEMENTWISE(kHypot, kLength);

}  // namespace foothill::ops
#endif
