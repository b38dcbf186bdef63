// exp, exp2 and expm1, float and double. Defined for every input.
//
// Method. x = k log(2) + r, where k is a multiple of 1/N: N = 8 for float and 16 for double, so
// that a table fits in registers. Then exp(x) = 2^floor(k) 2^(j/N) exp(r). The rounding error of
// the table's 2^(j/N) is moved into r, which leaves one full rounding, that of the last FMA:
// exp(x) = 2^floor(k) (power + power (r + r^2 P(r))).
// expm1 takes 1 from the scaled power first, which is exact wherever the result cancels. For
// double it keeps r in two parts. The term that is then added is no larger than the result: either
// it has the result's exponent and the sum is exact, or its rounding costs at most 1/4 ULP.
// P: 3 terms for float and 6 for double, minimax in the relative error of expm1; see
// tools/fit/exp.sollya.
//
// Special   Results overflow, and become subnormal, where the exact ones do. expm1(-0) = -0.
// Bound     1 ULP, but 2 for expm1 of a float. Roundings add up to less than 0.6 ULP for a normal
//           exp or exp2, 0.8 for a subnormal one, and 0.85 for expm1 of a double.
// Measured  exp, float     0.7700 ULP at -0x1.5e2acap+6
//           exp, double    0.7498 ULP at -0x1.6250c72d99706p+9
//           exp2, float    0.7700 ULP at -0x1.f8b5e6p+6
//           exp2, double   0.7521 ULP at -0x1.ff3b2e88a7cb8p+9
//           expm1, float   1.5075 ULP at 0x1.62c3dap+6
//           expm1, double  0.7617 ULP at -0x1.c1dcddd1db8dp-6
//           Of all floats, and of 2^20 doubles.
#if defined(FOOTHILL_SIMD_EXP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_EXP_INL_H
#undef FOOTHILL_SIMD_EXP_INL_H
#else
#define FOOTHILL_SIMD_EXP_INL_H
#endif

#include <bit>

#include "simd/exp_constants.h"
#include "simd/exponent-inl.h"
#include "simd/pair-inl.h"
#include "simd/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// exp(x) = 2^floor(k) power exp(high + low), where `high` is exact and `low` tiny.
template <class V>
struct ReducedExp {
  V index;  // kExpShift + k.
  V k;
  V power;
  V high;
  V low;
};

/// The shift that rounds k to a multiple of 1/N, and leaves its table index in the low bits.
template <class T>
inline constexpr T kExpShift = kRoundingShift<T> / ExpConstants<T>::kPowers.size();

/// kPowers times 2^kExponent, which spares an operation on k.
template <class T, int kExponent>
inline constexpr auto kScaledPowers = [] {
  static_assert(kExponent <= 0);
  auto powers = ExpConstants<T>::kPowers;
  for (T& power : powers) power /= 1 << -kExponent;
  return powers;
}();

/// Reduces exp(x) 2^kExponent, for |x| <= kLimit or NaN.
template <int kExponent = 0, class D, class V, class T = hn::TFromD<D>>
HWY_INLINE ReducedExp<V> ReduceExp(D d, V x) {
  using Constants = ExpConstants<T>;
  const V shift = hn::Set(d, kExpShift<T>);
  const V index = Fma(x, hn::Set(d, Constants::kLog2E), shift);
  const V k = index - shift;
  return {index, k, Lookup(d, kScaledPowers<T, kExponent>, index),
          NegFma(k, hn::Set(d, Constants::kLn2[0]), x),
          NegFma(k, hn::Set(d, Constants::kLn2[1]), Lookup(d, Constants::kShortfalls, index))};
}

/// How far to shift an index so that floor(k) stands in the exponent's field.
template <class T>
inline constexpr int kIndexShift = kFractionBits<T> -
                                   std::countr_zero(ExpConstants<T>::kPowers.size());

/// kPowers, less what that shift leaves of the index in the fraction's field.
template <class T>
inline constexpr auto kOffsetPowers = [] {
  auto powers = ExpConstants<T>::kPowers;
  for (hwy::MakeUnsigned<T> j = 0; j < powers.size(); ++j) {
    powers[j] = std::bit_cast<T>(std::bit_cast<decltype(j)>(powers[j]) - (j << kIndexShift<T>));
  }
  return powers;
}();

/// 2^floor(k) power, by one addition of integers. It must be a normal number.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V NormalPower(D d, const ReducedExp<V>& e) {
  const hn::RebindToUnsigned<D> du;
  return hn::BitCast(d, hn::BitCast(du, Lookup(d, kOffsetPowers<T>, e.index)) +
                            hn::ShiftLeft<kIndexShift<T>>(hn::BitCast(du, e.index)));
}

/// low + exp(r) - 1 - r, for a reduced r.
template <class D, class V>
HWY_INLINE V PlusExpTail(D d, V low, V r) {
  return Fma(r * r, Polynomial(d, r, ExpConstants<hn::TFromD<D>>::kTerms), low);
}

/// power exp(r), for a reduced r.
template <class D, class V>
HWY_INLINE V TimesExp(D d, V power, V r) {
  return Fma(power, PlusExpTail(d, r, r), power);
}

template <class D, class V>
HWY_INLINE V ClampMagnitude(D d, V x, hn::TFromD<D> limit) {
  return AtMost(AtLeast(x, hn::Set(d, -limit)), hn::Set(d, limit));
}

/// Whether to take a shorter way to the same bits, since no result is near the ends of the range.
/// AVX-512 scales any number in one instruction.
template <class D, class V>
HWY_INLINE bool AllModerate(D d, V x) {
  const V limit = hn::Set(d, ExpConstants<hn::TFromD<D>>::kModerate);
  return HWY_TARGET != HWY_AVX3 && hn::AllTrue(d, hn::Le(hn::Abs(x), limit));
}

/// exp(x.high + x.low) before ScaleByPowerOfTwo, for callers with a further factor. The mantissa
/// lies in (0.9, 2). `low` must be below 2^-12 in size, unless `high` is far out of range.
template <class D, class V>
HWY_INLINE Scaled<V> UnscaledExp(D d, Pair<V> x) {
  const V high = ClampMagnitude(d, x.high, ExpConstants<hn::TFromD<D>>::kLimit);
  const ReducedExp<V> e = ReduceExp(d, high);
  const V low = e.low + hn::IfThenElseZero(hn::Eq(high, x.high), x.low);
  return {TimesExp(d, e.power, e.high + low), e.k};
}

template <class D, class V>
HWY_INLINE V Exp(D d, Pair<V> x) {
  if (HWY_LIKELY(AllModerate(d, x.high))) {
    const auto e = ReduceExp(d, x.high);
    return TimesExp(d, NormalPower(d, e), e.high + (e.low + x.low));
  }
  const Scaled<V> e = UnscaledExp(d, x);
  return ScaleByPowerOfTwo(d, e.mantissa, e.exponent);
}

/// exp(x) 2^kExponent, for |x| <= kLimit or NaN.
template <int kExponent = 0, class D, class V>
HWY_INLINE V ExpWithinLimit(D d, V x) {
  const ReducedExp<V> e = ReduceExp<kExponent>(d, x);
  return ScaleByPowerOfTwo(d, TimesExp(d, e.power, e.high + e.low), e.k);
}

template <class D>
HWY_INLINE hn::Vec<D> Exp(D d, hn::Vec<D> x) {
  if (HWY_LIKELY(AllModerate(d, x))) {
    const auto e = ReduceExp(d, x);
    return TimesExp(d, NormalPower(d, e), e.high + e.low);
  }
  return ExpWithinLimit(d, ClampMagnitude(d, x, ExpConstants<hn::TFromD<D>>::kLimit));
}

/// 2^(k + rest), where `index` is kExpShift + k and `rest` is reduced.
template <bool kIsNormal = false, class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V Exp2OfParts(D d, V index, V k, V rest) {
  using Constants = ExpConstants<T>;
  const V r = Fma(rest, hn::Set(d, Constants::kLn2[0]), Lookup(d, Constants::kShortfalls, index));
  const V mantissa = TimesExp(d, Lookup(d, Constants::kPowers, index), r);
  return kIsNormal ? ScaleNormal(d, mantissa, k) : ScaleByPowerOfTwo(d, mantissa, k);
}

template <class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> Exp2(D d, hn::Vec<D> x) {
  if (HWY_LIKELY(AllModerate(d, x))) {
    const auto index = x + hn::Set(d, kExpShift<T>);
    const auto k = index - hn::Set(d, kExpShift<T>);
    return Exp2OfParts<true>(d, index, k, x - k);
  }
  const auto clamped = ClampMagnitude(d, x, T{1.5} * ExpConstants<T>::kLimit);
  const auto index = clamped + hn::Set(d, kExpShift<T>);
  const auto k = index - hn::Set(d, kExpShift<T>);
  return Exp2OfParts(d, index, k, clamped - k);
}

/// `low` is limited as for UnscaledExp.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V Exp2(D d, Pair<V> x) {
  const V high = ClampMagnitude(d, x.high, T{1.5} * ExpConstants<T>::kLimit);
  const V index = high + hn::Set(d, kExpShift<T>);
  const V k = index - hn::Set(d, kExpShift<T>);
  return Exp2OfParts(d, index, k, (high - k) + hn::IfThenElseZero(hn::Eq(high, x.high), x.low));
}

/// exp(x) - 1 for |x| <= kModerate; -0 gives +0. Without `kWhole`, the
/// error grows by half a ULP where exp(x) is below 1/2, or so large that taking 1 from it rounds.
template <bool kWhole, class D, class V>
HWY_INLINE V Expm1OfModerate(D d, V x) {
  const ReducedExp<V> e = ReduceExp(d, x);
  const V power = ScaleNormal(d, e.power, e.k);
  const V rest = PlusExpTail(d, e.low, e.high + e.low);
  const Pair<V> lead = ExactSum(power, hn::Set(d, -1));
  return lead.high + Fma(power, e.high, kWhole ? Fma(power, rest, lead.low) : power * rest);
}

template <class D, class V = hn::Vec<D>, class T = hn::TFromD<D>>
HWY_INLINE V Expm1(D d, V x) {
  // Beyond it, the smaller of exp(x) and 1 does not count.
  const V limit = hn::Set(d, ExpConstants<T>::kModerate);
  V y = AtLeast(x, hn::Neg(limit));
  if constexpr (sizeof(T) == 8) {
    y = Expm1OfModerate<true>(d, y);
    const auto large = hn::Gt(x, limit);
    if (HWY_UNLIKELY(!hn::AllFalse(d, large))) y = hn::IfThenElse(large, Exp(d, x), y);
  } else {
    // The power is at most 2^128, where the result may still be finite. The largest float stands
    // in for that.
    const ReducedExp<V> e = ReduceExp(d, AtMost(y, hn::Set(d, 88.75)));
    const V power = AtMost(ScaleNormal(d, e.power, e.k), hn::Set(d, std::numeric_limits<T>::max()));
    const V r = e.high + e.low;
    y = Fma(power, PlusExpTail(d, r, r), power - hn::Set(d, 1));
  }
  return hn::OrAnd(y, x, hn::SignBit(d));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
