#define HWY_TARGET_INCLUDE "ops/roots/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "engine/several-inl.h"
#include "ops/roots/declarations.h"
#include "simd/cbrt-inl.h"
#include "simd/complex-inl.h"
#include "simd/complex_root-inl.h"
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

struct ComplexRoot {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexSqrt(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::sqrt(z); }
};

struct ComplexInverseRoot {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexRsqrt(d, z); }

  /// Division alone would give a zero part either sign.
  static ComplexDouble Rare(ComplexDouble z) {
    const ComplexDouble inverse = 1.0 / std::sqrt(z);
    return {std::abs(inverse.real()), std::copysign(inverse.imag(), -z.imag())};
  }
};

struct Inverse {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Set(d, 1) / x; }

  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, ComplexVec<V> z) {
    return ComplexDiv(d, ComplexVec<V>{hn::Set(d, 1), hn::Zero(d)}, z);
  }
};

struct CubeRoot {
  static HWY_INLINE auto Apply(auto d, auto x, auto vectors) { return Cbrt(d, x, vectors); }
};

struct Length {
  static HWY_INLINE auto Apply(auto d, auto x, auto y) { return Hypot(d, x, y); }
};

// These wait for the divider, so that kernels for half types get their conversions for nothing.
constexpr KernelTable kRoot = kFloats<Root> + kComplexFunction<ComplexRoot>;
constexpr KernelTable kInverseRoot = kFloats<InverseRoot> + kComplexFunction<ComplexInverseRoot>;
constexpr KernelTable kInverse =
    kFloats<Inverse> + kUnary<Inverse, Complex<float>, Complex<double>>;
constexpr KernelTable kCubeRoot = kOfSeveral < CubeRoot, HWY_TARGET == HWY_AVX3 ? 4 : 2, float,
                      double > ;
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
