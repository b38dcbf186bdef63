// Cube root, float and double. Defined for every input.
//
// Method. A third of the bits of |x|, taken from a constant, gives w ~ x^(-1/3) to within 4%. With
// y = x w^2 and e = 1 - y w, the root is y (1 - e)^(-2/3). A polynomial in e gives it to more than
// half the precision, and one Newton step the rest. Tiny inputs are scaled first, on a rare path.
// The polynomial has degree 3 for float and 6 for double; see tools/fit/cbrt.sollya.
//
// Special   Zeros, infinities and NaN are their own roots. An exact cube gives its exact root.
// Bound     1 ULP: 1/3 from the square in Newton's residual, and 1/2 from the last sum.
// Measured  See docs/accuracy.md.
#if defined(FOOTHILL_SIMD_CBRT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_CBRT_INL_H
#undef FOOTHILL_SIMD_CBRT_INL_H
#else
#define FOOTHILL_SIMD_CBRT_INL_H
#endif

#include <limits>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class T>
struct CbrtConstants;

template <>
struct CbrtConstants<float> {
  static constexpr std::array kTerms = {0x1.ffff26p-1F, 0x1.5557bep-1F, 0x1.1eee76p-1F,
                                        0x1.f952c6p-2F};
};

template <>
struct CbrtConstants<double> {
  static constexpr std::array kTerms = {
      0x1.0000000092c12p0,  0x1.555557091eb5dp-1, 0x1.1c71be4d2c77cp-1, 0x1.f9a3dcec7489p-2,
      0x1.cf9a71000f813p-2, 0x1.b7ef9f889162p-2,  0x1.97e4e51a73388p-2};
};

/// a^(-1/3) to within 4%, for a positive normal `a`. Not every target multiplies wide integers, so
/// the bits are divided as the fraction of a number in [1, 2).
template <class D, class V>
HWY_INLINE V GuessInverseCbrt(D d, V a) {
  using T = hn::TFromD<D>;
  using Limits = std::numeric_limits<T>;
  constexpr int kShift = 8 * sizeof(T) - Limits::digits + 1;
  constexpr double kOffset = 0x1.1p-4;  // In binades; it centres the error.
  constexpr double kStart = ((Limits::max_exponent - 1) * 4.0 / 3 - kOffset) / (1 << kShift);
  const hn::RebindToUnsigned<D> du;
  const V bits = hn::Or(hn::BitCast(d, hn::ShiftRight<kShift>(hn::BitCast(du, a))), hn::Set(d, 1));
  const V guess = NegFma(bits, hn::Set(d, 1.0 / 3), hn::Set(d, 4.0 / 3 + kStart));
  return hn::BitCast(d, hn::ShiftLeft<kShift>(hn::BitCast(du, guess)));
}

/// For a positive, finite `a` that is large enough for Newton's residual not to underflow.
template <class D, class V>
HWY_INLINE V CbrtOfModerate(D d, V a) {
  const V w = GuessInverseCbrt(d, a);
  const V y = a * w * w;
  const V root =
      y * Polynomial(d, NegFma(y, w, hn::Set(d, 1)), CbrtConstants<hn::TFromD<D>>::kTerms);
  const V square = root * root;
  return Fma(NegFma(square, root, a), hn::Set(d, 1.0 / 3) / square, root);
}

template <class D, class V = hn::Vec<D>>
HWY_INLINE V Cbrt(D d, V x) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  const V a = hn::Abs(x);
  const auto tiny = hn::Lt(a, hn::Set(d, Limits::min() * 0x1p32));
  const auto infinite = hn::Eq(a, hn::Set(d, Limits::infinity()));
  if (HWY_LIKELY(hn::AllFalse(d, hn::Or(tiny, infinite)))) {
    return hn::CopySignToAbs(CbrtOfModerate(d, a), x);
  }
  const V scaled = CbrtOfModerate(d, hn::IfThenElse(tiny, a * hn::Set(d, 0x1p96), a));
  const V root = hn::IfThenElse(tiny, scaled * hn::Set(d, 0x1p-32), scaled);
  return hn::IfThenElse(hn::Or(infinite, hn::Eq(a, hn::Zero(d))), x, hn::CopySignToAbs(root, x));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
