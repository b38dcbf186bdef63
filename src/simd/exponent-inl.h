// Taking floats apart and putting them together, and keeping them in range for that. AVX-512 has
// an instruction for each of these; the other targets compute the same bits.
#if defined(FOOTHILL_SIMD_EXPONENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_EXPONENT_INL_H
#undef FOOTHILL_SIMD_EXPONENT_INL_H
#else
#define FOOTHILL_SIMD_EXPONENT_INL_H
#endif

#include <limits>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class T>
inline constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;

template <class T>
inline constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;

/// Added to a value of less than a third its size, it rounds that to a whole number, which then
/// stands in the low bits of the sum.
template <class T>
inline constexpr T kRoundingShift = T{3} * (uint64_t{1} << (kFractionBits<T> - 1));

/// The lesser of the two; `x` if either is NaN.
template <class V>
HWY_INLINE V AtMost(V x, V limit) {
  if constexpr (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2) return hn::Min(limit, x);
  return hn::IfThenElse(hn::Gt(x, limit), limit, x);
}

/// The greater of the two; `x` if either is NaN.
template <class V>
HWY_INLINE V AtLeast(V x, V limit) {
  if constexpr (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2) return hn::Max(limit, x);
  return hn::IfThenElse(hn::Lt(x, limit), limit, x);
}

/// x 2^floor(k), where both x and the result are normal numbers. Any other lane gets any value.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V ScaleNormal([[maybe_unused]] D d, V x, V k) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(T) == 4) {
    return V{_mm512_scalef_ps(x.raw, k.raw)};
  } else {
    return V{_mm512_scalef_pd(x.raw, k.raw)};
  }
#else
  const hn::RebindToUnsigned<D> du;
  const auto whole = hn::BitCast(du, hn::Floor(k) + hn::Set(d, kRoundingShift<T>));
  return hn::BitCast(d, hn::BitCast(du, x) + hn::ShiftLeft<kFractionBits<T>>(whole));
#endif
}

/// x 2^floor(k) with one rounding, so that it may overflow or be subnormal. It works in two steps:
/// 2^(k/2) must be a normal number, and x 2^(k/2) as well unless x is 0, infinite or NaN. k may be
/// NaN where x is.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE V ScaleByPowerOfTwo(D d, V x, V k) {
  if constexpr (HWY_TARGET == HWY_AVX3) return ScaleNormal(d, x, k);
  const hn::RebindToUnsigned<D> du;
  const auto power = [&](auto biased) HWY_ATTR {
    return hn::BitCast(d, hn::ShiftLeft<kFractionBits<T>>(biased));
  };
  const V shift = hn::Set(d, kRoundingShift<T> + 2 * kExponentBias<T>);
  const auto both = hn::BitCast(du, hn::Floor(k) + shift);
  const auto first = hn::ShiftRight<1>(both);
  return x * power(first) * power(both - first);
}

/// The value mantissa 2^exponent. Like Several, it must be given its values in braces.
template <class V>
struct Scaled {
  V mantissa;
  V exponent;
};

/// SplitExponent of a positive normal number.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE Scaled<V> SplitNormal(D d, V x) {
  const hn::RebindToUnsigned<D> du;
  const V field = hn::BitCast(d, hn::ShiftRight<kFractionBits<T>>(hn::BitCast(du, x)));
  return {hn::Or(hn::AndNot(hn::Set(d, std::numeric_limits<T>::infinity()), x), hn::Set(d, 1)),
          hn::Or(field, hn::Set(d, kRoundingShift<T>)) -
              hn::Set(d, kRoundingShift<T> + kExponentBias<T>)};
}

/// A mantissa in [1, 2) and a whole exponent, for subnormal numbers too. Zeros give 1 and
/// -infinity, and +infinity gives 1 and +infinity. The mantissa of NaN or of x < 0 is NaN.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE Scaled<V> SplitExponent([[maybe_unused]] D d, V x) {
#if HWY_TARGET == HWY_AVX3
  constexpr auto kSign =
      static_cast<_MM_MANTISSA_SIGN_ENUM>(_MM_MANT_SIGN_zero | _MM_MANT_SIGN_nan);
  if constexpr (sizeof(T) == 4) {
    return {V{_mm512_getmant_ps(x.raw, _MM_MANT_NORM_1_2, kSign)}, V{_mm512_getexp_ps(x.raw)}};
  } else {
    return {V{_mm512_getmant_pd(x.raw, _MM_MANT_NORM_1_2, kSign)}, V{_mm512_getexp_pd(x.raw)}};
  }
#else
  using Limits = std::numeric_limits<T>;
  const V infinity = hn::Set(d, Limits::infinity());
  const auto not_small = hn::Ge(x, hn::Set(d, Limits::min()));
  if (HWY_LIKELY(hn::AllTrue(d, hn::And(not_small, hn::Lt(x, infinity))))) return SplitNormal(d, x);

  const V size = hn::Abs(x);
  const Scaled<V> parts = SplitNormal(d, hn::IfThenElse(not_small, x, size * hn::Set(d, 0x1p64)));
  const V exponent = parts.exponent - hn::IfThenZeroElse(not_small, hn::Set(d, 64));
  const V extreme = hn::IfThenElse(not_small, infinity, hn::Neg(infinity));
  return {hn::IfThenElse(hn::Ge(x, hn::Zero(d)), parts.mantissa, hn::Set(d, Limits::quiet_NaN())),
          hn::IfThenElse(hn::Or(hn::Eq(x, hn::Zero(d)), hn::Eq(x, infinity)), extreme, exponent)};
#endif
}

/// Whether all lanes of several vectors of floats are positive normal numbers.
template <class D, class... V>
HWY_INLINE bool AreNormal(D /*d*/, V... x) {
  const hn::RebindToUnsigned<D> du;
  constexpr uint32_t kLeast = 0x0080'0000;
  constexpr uint32_t kMost = 0x7f7f'ffff;
  auto furthest = hn::Set(du, kMost - kLeast);
  ((furthest = hn::Max(furthest, hn::BitCast(du, x) - hn::Set(du, kLeast))), ...);
  return hn::AllTrue(du, hn::Eq(furthest, hn::Set(du, kMost - kLeast)));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
