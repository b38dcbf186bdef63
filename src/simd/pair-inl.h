// Sums and products together with their rounding errors.
#if defined(FOOTHILL_SIMD_PAIR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PAIR_INL_H
#undef FOOTHILL_SIMD_PAIR_INL_H
#else
#define FOOTHILL_SIMD_PAIR_INL_H
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// The value high + low. Like Several, it must be given its values in braces.
template <class V>
struct Pair {
  V high;
  V low;
};

/// Exact if a is 0, or its exponent is at least that of b.
template <class V>
HWY_INLINE Pair<V> OrderedSum(V a, V b) {
  const V high = a + b;
  return {high, b - (high - a)};
}

/// Exact for operands of any sizes.
template <class V>
HWY_INLINE Pair<V> ExactSum(V a, V b) {
  const V high = a + b;
  const V of_b = high - a;
  return {high, (a - (high - of_b)) + (b - of_b)};
}

/// Exact unless it underflows.
template <class V>
HWY_INLINE Pair<V> ExactProduct(V a, V b) {
  const V high = a * b;
  return {high, Fms(a, b, high)};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
