// Sums of two products that stay accurate when they cancel.
#if defined(FOOTHILL_SIMD_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PRODUCTS_INL_H
#undef FOOTHILL_SIMD_PRODUCTS_INL_H
#else
#define FOOTHILL_SIMD_PRODUCTS_INL_H
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// a * b - c * d within 1.5 ULP, barring overflow and underflow of a product: Kahan's algorithm,
/// with the bound of Jeannerod, Louvet and Muller. Equal products give exactly 0.
template <class V>
HWY_INLINE V DifferenceOfProducts(V a, V b, V c, V d) {
  const V rounded = c * d;
  const V difference = Fms(a, b, rounded);
  const V corrected = difference - Fms(c, d, rounded);
  // An infinite product has no rounding error to put back, and trying gives NaN.
  return hn::IfThenElse(hn::Eq(corrected, corrected), corrected, difference);
}

/// a * b + c * d, likewise.
template <class V>
HWY_INLINE V SumOfProducts(V a, V b, V c, V d) {
  return DifferenceOfProducts(a, b, hn::Neg(c), d);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
