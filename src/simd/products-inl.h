// Sums of two products that stay accurate when they cancel.
#if defined(FOOTHILL_SIMD_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PRODUCTS_INL_H
#undef FOOTHILL_SIMD_PRODUCTS_INL_H
#else
#define FOOTHILL_SIMD_PRODUCTS_INL_H
#endif

#include <type_traits>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Kahan's algorithm. NaN if c * d is infinite, since its rounding error then is.
template <class V>
HWY_INLINE V CompensatedDifference(V a, V b, V c, V d) {
  const V rounded = c * d;
  return Fms(a, b, rounded) - Fms(c, d, rounded);
}

/// a * b - c * d within 1.5 ULP, barring underflow of a product; the bound is that of Jeannerod,
/// Louvet and Muller. Equal products give exactly 0.
template <class V>
HWY_INLINE V DifferenceOfProducts(V a, V b, V c, V d) {
  const hn::DFromV<V> tag;
  const V result = CompensatedDifference(a, b, c, d);
  const auto settled = hn::Eq(result, result);
  if (HWY_LIKELY(hn::AllTrue(tag, settled))) return result;

  // Either c * d overflowed, and scaled down it does not; or an operand is not finite, and the
  // plain formula is right.
  constexpr auto kScale = std::is_same_v<hn::TFromV<V>, float> ? 0x1p65 : 0x1p513;
  const V down = hn::Set(tag, 1 / kScale);
  const V up = hn::Set(tag, kScale);
  const V scaled = CompensatedDifference(a * down, b * down, c * down, d * down);
  const V rescued = hn::IfThenElse(hn::Eq(scaled, scaled), scaled * up * up, Fms(a, b, c * d));
  return hn::IfThenElse(settled, result, rescued);
}

/// a * b + c * d, likewise.
template <class V>
HWY_INLINE V SumOfProducts(V a, V b, V c, V d) {
  return DifferenceOfProducts(a, b, hn::Neg(c), d);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
