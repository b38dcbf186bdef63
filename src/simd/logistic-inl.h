// The logistic function, its inverse, and the logarithm of a sum of exponentials, float and
// double. Defined for every input.
//
// Method.
//   sigmoid    With z = exp(-|x|), the lower half is y = z / (1 + z) and the upper 1 - y. It is
//              formed as z - z y, which shrinks the two roundings in y by the factor z.
//   logit      For double, log(x / (1 - x)), corrected by the exact residual of the quotient. For
//              float, 2 atanh(2 x - 1) between 1/4 and 3/4, where that argument is exact; elsewhere
//              the same polynomial gives the logarithm of the quotient of the two mantissas.
//   logaddexp  max + log(1 + exp(min - max)), with the difference in two parts. For float, that
//              logarithm is one polynomial.
//
// Special   logit(0) = -infinity, logit(1) = +infinity, and NaN outside [0, 1]. Equal infinities
//           are their own logaddexp.
// Bound     sigmoid: 2 ULP; roundings add up to less than 1.9. logit: 2 ULP. logaddexp: 4 ULP of
//           the sum of the sizes of its two terms, which cancel if max < 0.
// Measured  sigmoid, float      1.5121 ULP at -0x1.753f66p-5
//           sigmoid, double     1.4968 ULP at -0x1.38adc91e80f7p-20
//           logit, float        1.3950 ULP at 0x1.0a0122p-3
//           logit, double       0.7653 ULP at 0x1.0471845092be7p-1
//           logaddexp, float    1.7988 ULP at -0x1.00f748p-1, -0x1.1d75d4p-11
//           logaddexp, double   1.7641 ULP at -0x1.1c37aab07b688p-57, -0x1.032c50f0e765cp+1
//           logaddexp2, float   2.2270 ULP at -0x1.38574cp-45, -0x1.5fc688p-15
//           logaddexp2, double  1.6887 ULP at -0x1.949f58791ac8cp-56, -0x1.a57f4237e7824p+5
//           Of all floats, and of 2^20 doubles or pairs.
#if defined(FOOTHILL_SIMD_LOGISTIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_LOGISTIC_INL_H
#undef FOOTHILL_SIMD_LOGISTIC_INL_H
#else
#define FOOTHILL_SIMD_LOGISTIC_INL_H
#endif

#include "simd/exp-inl.h"
#include "simd/inverse_hyperbolic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class D, class V>
HWY_INLINE V Sigmoid(D d, V x) {
  const V one = hn::Set(d, 1);
  const V negative = hn::Or(x, hn::SignBit(d));
  const V z =
      HWY_TARGET == HWY_AVX3
          ? ExpWithinLimit(d, AtLeast(negative, hn::Set(d, -ExpConstants<hn::TFromD<D>>::kLimit)))
          : Exp(d, negative);
  const V lower = NegFma(z, z / (one + z), z);
  return hn::IfNegativeThenElse(x, lower, one - lower);
}

template <class D, class V>
HWY_INLINE V Logit(D d, V x) {
  const V one = hn::Set(d, 1);
  const V rest = one - x;
  if constexpr (sizeof(hn::TFromD<D>) == 8) {
    const V odds = x / rest;
    const V residual = NegFma(odds, (one - rest) - x, NegFma(odds, rest, x));
    return CorrectedLog(d, SplitExponent(d, odds), FiniteExcess(d, residual / x));
  } else {
    const V centred = Fms(x, hn::Set(d, 2), one);
    const auto inner = hn::Lt(hn::Abs(centred), hn::Set(d, 0.5));
    const Scaled<V> above = SplitExponent(d, x);
    const Scaled<V> below = SplitExponent(d, rest);
    const V s = (above.mantissa - below.mantissa) / (above.mantissa + below.mantissa);
    const V half = AtanhLessOctaves(d, hn::IfThenZeroElse(inner, below.exponent - above.exponent),
                                    hn::IfThenElse(inner, centred, s));
    return half + half;
  }
}

/// In base e or 2.
template <LogBase kBase, class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V LogAddExp(D d, V a, V b) {
  const V one = hn::Set(d, 1);
  const V greater = AtLeast(a, b);  // A NaN goes into one of the two.
  const Pair<V> gap = ExactSum(AtMost(b, a), hn::Neg(greater));
  const V z = hn::IfThenElse(hn::Eq(a, b), one, kBase == LogBase::kE ? Exp(d, gap) : Exp2(d, gap));
  if constexpr (sizeof(T) == 8) {
    const Pair<V> sum = OrderedSum(one, z);
    return greater + CorrectedLog<kBase>(d, SplitExponent(d, sum.high), sum.low / sum.high);
  } else {
    const V log = Fma(z * z, Polynomial(d, z - hn::Set(d, 0.5), kLog1pTerms), z);
    return Fma(log, kBase == LogBase::kE ? one : hn::Set(d, ExpConstants<T>::kLog2E), greater);
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
