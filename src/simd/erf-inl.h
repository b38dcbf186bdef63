// The error function and its relatives, float and double. Defined for every input.
//
// Method. Each takes a polynomial from 16 pieces for double. For float, erf has 4 and the others 8.
//   erf(a)      directly, and as a + a P(a) in the first piece
//   erfc(a)     exp(-a^2) g(a), with a^2 in two parts; subtracted from 2 when x < 0
//   erfinv(x)   x h(w), w = -log(1 - x^2), where one FMA gives 1 - x^2 without cancelling
//   gelu(-s)    -s/2 exp(-s^2/2) g(s/sqrt(2)), with s^2 in two parts; gelu(s) = s + gelu(-s)
// Each piece is centred where its value is almost representable, so the last FMA is the only full
// rounding of a polynomial. See tools/fit/erf.sollya.
//
// Special   erf and erfinv keep the sign of 0. erfc becomes subnormal where the exact value does.
//           erfinv(1) = infinity, and is NaN for |x| > 1.
// Bound     2 ULP for erf; for double, its roundings add up to less than 1.3. 4 ULP for the others:
//           a factor good to 1 ULP can cost 2 in a product, and other roundings add less than 1.8.
//           7 ULP for gelu, which also rounds the argument of g, and one more product.
// Measured  erf, float      1.3616 ULP at 0x1.555cbep+0
//           erf, double     0.6945 ULP at 0x1.bcdc1cf547ep-6
//           erfc, float     2.3555 ULP at 0x1.d77afap+2
//           erfc, double    2.3939 ULP at 0x1.ee443248e58a8p-2
//           erfinv, float   1.9538 ULP at 0x1.fd99a8p-1
//           erfinv, double  1.9618 ULP at -0x1.fd8ff78e396ep-1
//           gelu, float     3.7366 ULP at -0x1.938756p+3
//           gelu, double    3.6982 ULP at -0x1.7824e00d3d034p+3
//           Of all floats, and of 2^20 doubles.
#if defined(FOOTHILL_SIMD_ERF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_ERF_INL_H
#undef FOOTHILL_SIMD_ERF_INL_H
#else
#define FOOTHILL_SIMD_ERF_INL_H
#endif

#include <numbers>

#include "simd/erf_constants.h"
#include "simd/exp-inl.h"
#include "simd/log-inl.h"
#include "simd/piecewise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class D, class V, int kCount, size_t... kAt, class T = hn::TFromD<D>>
HWY_INLINE Several<V, kCount> Erf(D d, Several<V, kCount> x, std::index_sequence<kAt...> vectors) {
  const V limit = hn::Set(d, sizeof(T) == 4 ? 3.9375 : 6);  // There it rounds to 1.
  const Several<V, kCount> a{{AtMost(hn::Abs(x.at[kAt]), limit)...}};
  const auto secants = SecantsOfPieces<ErfPieces<T>>(d, a, vectors);
  const auto size = [&](const Secant<V>& s, V first_lead) HWY_ATTR {
    return Fma(s.offset, s.slope, hn::IfThenElse(hn::Eq(s.lead, hn::Zero(d)), first_lead, s.lead));
  };
  return {{hn::CopySignToAbs(size(secants.at[kAt], a.at[kAt]), x.at[kAt])...}};
}

template <class D, class V>
HWY_INLINE V Erf(D d, V x) {
  return Erf(d, Several<V, 1>{{x}}, std::index_sequence<0>()).at[0];
}

/// erfc(a) times `factor`. `exponent` is -a^2, to which the result is far more sensitive.
template <class D, class V>
HWY_INLINE V ErfcTimes(D d, V a, Pair<V> exponent, V factor) {
  const V g = Piecewise<ErfcPieces<hn::TFromD<D>>>(d, a);
  const ReducedExp<V> e = ReduceExp(d, exponent.high);
  const V r = e.high + (e.low + exponent.low);
  if (HWY_LIKELY(AllModerate(d, exponent.high))) {
    return TimesExp(d, NormalPower(d, e) * g, r) * factor;
  }
  return ScaleByPowerOfTwo(d, TimesExp(d, e.power * g, r) * factor, e.k);
}

template <class D, class V = hn::Vec<D>, class T = hn::TFromD<D>>
HWY_INLINE V Erfc(D d, V x) {
  const V a = AtMost(hn::Abs(x), hn::Set(d, sizeof(T) == 4 ? 10.25 : 28));  // There it rounds to 0.
  const V tail = ErfcTimes(d, a, ExactProduct(hn::Neg(a), a), hn::Set(d, 1));
  return hn::IfNegativeThenElse(x, hn::Set(d, 2) - tail, tail);
}

template <class D, class V = hn::Vec<D>, class T = hn::TFromD<D>>
HWY_INLINE V ErfGelu(D d, V x) {
  const V size = AtMost(hn::Abs(x), hn::Set(d, sizeof(T) == 4 ? 14.48 : 39.5));  // As for Erfc.
  const V half = size * hn::Set(d, 0.5);
  const V a = size * hn::Set(d, std::numbers::sqrt2_v<T> / 2);
  const V tail = ErfcTimes(d, a, ExactProduct(hn::Neg(half), size), half);
  return hn::CopySignToAbs(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), tail, hn::Abs(x) - tail), x);
}

template <class D, class V = hn::Vec<D>, class T = hn::TFromD<D>>
HWY_INLINE V Erfinv(D d, V x) {
  const V gap = NegFma(x, x, hn::Set(d, 1));
  const V ratio = Piecewise<ErfinvPieces<T>>(d, hn::Neg(Log(d, gap)));
  return x * hn::IfThenElse(hn::Eq(gap, hn::Zero(d)), hn::Inf(d), ratio);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
