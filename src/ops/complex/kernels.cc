#define HWY_TARGET_INCLUDE "ops/complex/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/complex/declarations.h"
#include "simd/atan-inl.h"
#include "simd/hypot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Join {
  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto /*d*/, V re, V im) {
    return {re, im};
  }
};

struct Magnitude {
  static HWY_INLINE auto Apply(auto /*d*/, auto x) { return hn::Abs(x); }

  template <class V>
  static HWY_INLINE V Apply(auto d, ComplexVec<V> z) {
    return Hypot(d, z.re, z.im);
  }
};

struct HalfMagnitude {
  static HWY_INLINE auto Apply(auto d, auto bits) { return hn::And(bits, hn::Set(d, 0x7fff)); }
};

struct Phase {
  template <class D, class V>
  static HWY_INLINE V Apply(D d, V x) {
    const V half_pi = hn::Set(d, HalfPi<hn::TFromD<D>>::kTerms[0]);
    return hn::IfThenElse(hn::Eq(x, x), half_pi - hn::CopySignToAbs(half_pi, x), x);
  }

  template <class D, class V>
  static HWY_INLINE V Apply(D d, ComplexVec<V> z) {
    return Atan2(d, z.im, z.re);
  }
};

struct ImaginaryPart {
  static HWY_INLINE auto Apply(auto d, auto /*real*/) { return hn::Zero(d); }

  template <class V>
  static HWY_INLINE V Apply(auto /*d*/, ComplexVec<V> z) {
    return z.im;
  }
};

/// A value that fits one lane has the sign of its imaginary part in the top bit.
struct Conjugate {
  static HWY_INLINE auto Apply(auto d, auto bits) { return hn::Xor(bits, hn::SignBit(d)); }

  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, ComplexVec<V> z) {
    return {z.re, Apply(d, z.im)};
  }
};

template <class Bits>
constexpr Kernel kPair = kVectorKernel<Join, Complex<Bits>, Bits, Bits>;

template <class Formula, class T>
constexpr Kernel kOfReal = kVectorKernel<Formula, T, T>;

template <class Formula, class T>
constexpr Kernel kOfParts = kVectorKernel<Formula, T, Complex<T>>;

/// Every real dtype, for a formula that sees only bits.
template <class Formula>
constexpr KernelTable kRealBits =
    kUnary<Formula, Bool, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign() +
    KernelTable{{DType::kFloat16, kOfReal<Formula, uint16_t>},
                {DType::kBFloat16, kOfReal<Formula, uint16_t>},
                {DType::kFloat, kOfReal<Formula, uint32_t>},
                {DType::kDouble, kOfReal<Formula, uint64_t>}};

/// Floating and complex dtypes, for a formula with a real result.
template <class Formula>
constexpr KernelTable kToReal =
    kUnary<Formula, float, double> + KernelTable{{DType::kComplex64, kOfParts<Formula, float>},
                                                 {DType::kComplex128, kOfParts<Formula, double>}};

constexpr KernelTable kPairs = {{DType::kFloat16, kPair<uint16_t>},
                                {DType::kFloat, kPair<uint32_t>},
                                {DType::kDouble, kPair<uint64_t>}};
constexpr KernelTable kMagnitudes =
    kRealBits<Identity> + kUnary<Magnitude, int8_t, int16_t, int32_t, int64_t> +
    kToReal<Magnitude> +
    KernelTable{{DType::kFloat16, kOfReal<HalfMagnitude, uint16_t>},
                {DType::kBFloat16, kOfReal<HalfMagnitude, uint16_t>}};
constexpr KernelTable kArguments = kToReal<Phase>;
constexpr KernelTable kImaginaryParts =
    kRealBits<ImaginaryPart> + KernelTable{{DType::kComplex32, kOfParts<ImaginaryPart, uint16_t>},
                                           {DType::kComplex64, kOfParts<ImaginaryPart, uint32_t>},
                                           {DType::kComplex128, kOfParts<ImaginaryPart, uint64_t>}};
constexpr KernelTable kConjugates =
    kRealBits<Identity> + KernelTable{{DType::kComplex32, kOfReal<Conjugate, uint32_t>},
                                      {DType::kComplex64, kOfReal<Conjugate, uint64_t>},
                                      {DType::kComplex128, kOfReal<Conjugate, Complex<uint64_t>>}};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kComplex, kPairs);
FOOTHILL_REGISTER_ELEMENTWISE(kAbs, kMagnitudes);
FOOTHILL_REGISTER_ELEMENTWISE(kAngleV2, kArguments);
FOOTHILL_REGISTER_ELEMENTWISE(kImag, kImaginaryParts);
FOOTHILL_REGISTER_ELEMENTWISE(kConj, kConjugates);

}  // namespace foothill::ops
#endif
