// sinh, cosh and tanh, float and double. Defined for every input.
//
// Method, float. With h = exp(|x|) / 2, cosh is h + 1 / (4 h) and sinh is h - 1 / (4 h), or an odd
// polynomial below 1, where that cancels. tanh is one of 4 polynomials of degree 9. See
// tools/fit/hyperbolic.sollya.
//
// Method, double. |x| = c + r as in exp-inl.h, whose table gives both exp(c) and exp(-c). Then
//   sinh |x| = sinh c + (cosh c sinh r + sinh c (cosh r - 1)), and cosh likewise,
// where sinh r and cosh r - 1 are the odd and even parts of that file's polynomial. sinh c and
// cosh c carry their rounding errors as low parts, and the power of 2 comes last.
// tanh |x| = h / (1 + h) with h = expm1(2 |x|) / 2. For h < 1/2 the quotient y is replaced by
// h - h y, which shrinks its two roundings by the factor h.
//
// Special   sinh and tanh keep the sign of zero. Nothing overflows before the result does.
// Bound     2 ULP, but 1 for sinh and cosh of a double. There the last term's rounding costs at
//           most 1/4 ULP, as in expm1, and all add up to less than 0.9; for tanh, to less than 1.9.
// Measured  sinh, float   1.6198 ULP at 0x1.6b2c96p+0
//           sinh, double  0.7522 ULP at -0x1.d5d9331151ce8p-6
//           cosh, float   1.0552 ULP at 0x1.054e28p+1
//           cosh, double  0.7500 ULP at 0x1.4edaec24a37c8p-23
//           tanh, float   1.3778 ULP at 0x1.5ee852p+0
//           tanh, double  1.6275 ULP at -0x1.f59c11625f48p-6
//           Of all floats, and of 2^20 doubles.
#if defined(FOOTHILL_SIMD_HYPERBOLIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_HYPERBOLIC_INL_H
#undef FOOTHILL_SIMD_HYPERBOLIC_INL_H
#else
#define FOOTHILL_SIMD_HYPERBOLIC_INL_H
#endif

#include "simd/exp-inl.h"
#include "simd/hyperbolic_constants.h"
#include "simd/piecewise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class V>
struct Hyperbolic {
  V sinh;
  V cosh;
};

/// For k = n + j/16, 2^-k / 2 is 2^n 2^floor(-2 k) kMirroredPowers[j].
inline constexpr auto kMirroredPowers = [] {
  std::array<double, 16> powers{0.5};
  for (int j = 1; j < 16; ++j) powers[j] = ExpConstants<double>::kPowers[16 - j] / (j <= 8 ? 2 : 1);
  return powers;
}();

inline constexpr auto kMirroredShortfalls = [] {
  std::array<double, 16> shortfalls{};
  for (int j = 1; j < 16; ++j) shortfalls[j] = ExpConstants<double>::kShortfalls[16 - j];
  return shortfalls;
}();

/// For 0 <= x <= kLimit, or NaN.
template <class D, class V>
HWY_INLINE Hyperbolic<V> SinhCoshOfDouble(D d, V x) {
  using Constants = ExpConstants<double>;
  const V shift = hn::Set(d, kExpShift<double>);
  const V index = Fma(x, hn::Set(d, Constants::kLog2E), shift);
  const V k = index - shift;
  const V high = NegFma(k, hn::Set(d, Constants::kLn2[0]), x);
  const V r = NegFma(k, hn::Set(d, Constants::kLn2[1]), high);

  // exp(c) / 2 and exp(-c) / 2, both over 2^floor(k). The second soon ceases to count.
  const V up = Lookup(d, kScaledPowers<double, -1>, index);
  const V down = ScaleNormal(d, Lookup(d, kMirroredPowers, index),
                             AtLeast(k * hn::Set(d, -2), hn::Set(d, -200)));
  const V up_shortfall = Lookup(d, Constants::kShortfalls, index);
  const V down_low = down * Lookup(d, kMirroredShortfalls, index);
  const V sinh = up - down;
  const Pair<V> cosh = OrderedSum(up, down);
  const V sinh_low = Fms(up, up_shortfall, down_low) + ((up - sinh) - down);
  const V table_low = Fma(up, up_shortfall, down_low);

  constexpr auto kP = Constants::kTerms;
  const V z = r * r;
  const V even = z * Polynomial(d, z, std::array{kP[0], kP[2], kP[4]});
  const V cubic = z * Polynomial(d, z, std::array{kP[1], kP[3], kP[5]});
  const V beyond_high = NegFma(k, hn::Set(d, Constants::kLn2[1]), r * cubic);
  const V small =
      Fma(cosh.high, beyond_high, Fma(sinh, even, Fma(table_low + cosh.low, r, sinh_low)));
  const V of_sinh = sinh + Fma(cosh.high, high, small);
  const V of_cosh = up + (down + Fma(sinh, Fma(r, cubic, r), Fma(cosh.high, even, table_low)));
  return {ScaleByPowerOfTwo(d, of_sinh, k), ScaleByPowerOfTwo(d, of_cosh, k)};
}

/// Of |x|. The compiler drops whichever part is not used.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE Hyperbolic<V> SinhCoshOfSize(D d, V x) {
  const V a = AtMost(hn::Abs(x), hn::Set(d, ExpConstants<T>::kLimit));
  if constexpr (sizeof(T) == 8) {
    return SinhCoshOfDouble(d, a);
  } else {
    const V up = ExpWithinLimit<-1>(d, a);
    const V down = hn::Set(d, 0.25) / up;
    const V z = a * a;
    const V small = Fma(a * z, Polynomial(d, z, kSinhTerms), a);
    return {hn::IfThenElse(hn::Ge(a, hn::Set(d, 1)), up - down, small), up + down};
  }
}

template <class D, class V>
HWY_INLINE V Sinh(D d, V x) {
  return hn::CopySignToAbs(SinhCoshOfSize(d, x).sinh, x);
}

template <class D, class V>
HWY_INLINE V Cosh(D d, V x) {
  return SinhCoshOfSize(d, x).cosh;
}

/// Of floats.
template <class D, class V, int kCount, size_t... kAt>
HWY_INLINE Several<V, kCount> Tanh(D d, Several<V, kCount> x, std::index_sequence<kAt...> vectors) {
  const V limit = hn::Set(d, 9.25);  // From there on, the result is 1.
  const Several<V, kCount> a{{AtMost(hn::Abs(x.at[kAt]), limit)...}};
  const auto secants = SecantsOfPieces<TanhPieces>(d, a, vectors);
  return {{hn::CopySignToAbs(secants.at[kAt].Value(), x.at[kAt])...}};
}

template <class D, class V>
HWY_INLINE V Tanh(D d, V x) {
  if constexpr (sizeof(hn::TFromD<D>) == 8) {
    const V half = hn::Set(d, 0.5);
    const V a = AtMost(hn::Abs(x), hn::Set(d, 20));  // From there on, the result is 1.
    const V h = half * Expm1OfModerate<false>(d, a + a);
    const V y = h / (hn::Set(d, 1) + h);
    return hn::CopySignToAbs(hn::IfThenElse(hn::Lt(h, half), NegFma(h, y, h), y), x);
  } else {
    return Tanh(d, Several<V, 1>{{x}}, std::index_sequence<0>()).at[0];
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
