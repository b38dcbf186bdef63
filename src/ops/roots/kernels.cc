#define HWY_TARGET_INCLUDE "ops/roots/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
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

struct CubeRoot {
  static HWY_INLINE auto Apply(auto d, auto x) { return Cbrt(d, x); }
};

struct Length {
  static HWY_INLINE auto Apply(auto d, auto x, auto y) { return Hypot(d, x, y); }
};

/// These wait for the divider, so that kernels for half types get their conversions for nothing.
template <class Formula>
constexpr KernelTable kDividing = kUnary<Formula, Float16, BFloat16, float, double>;

constexpr KernelTable kRoot = kDividing<Root>;
constexpr KernelTable kInverseRoot = kDividing<InverseRoot>;
constexpr KernelTable kInverse =
    kDividing<Inverse> + kUnary<Inverse, Complex<float>, Complex<double>>;
constexpr KernelTable kCubeRoot = kUnary<CubeRoot, float, double>;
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
