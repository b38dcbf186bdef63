// Rounding to whole numbers, with the sign of zero kept. Highway's portable versions lose that
// sign, and round 0.49999997 up.
#if defined(FOOTHILL_SIMD_WHOLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_WHOLE_INL_H
#undef FOOTHILL_SIMD_WHOLE_INL_H
#else
#define FOOTHILL_SIMD_WHOLE_INL_H
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

enum class Toward { kNearestEven, kZero, kBelow, kAbove };

template <Toward kWay, class D>
HWY_INLINE hn::Vec<D> ToWhole([[maybe_unused]] D d, hn::Vec<D> x) {
#if HWY_TARGET == HWY_SCALAR
  hn::TFromD<D> lanes[hn::MaxLanes(D())];
  hn::StoreU(x, d, lanes);
  for (auto& lane : lanes) {
    if constexpr (kWay == Toward::kNearestEven) lane = std::rint(lane);
    if constexpr (kWay == Toward::kZero) lane = std::trunc(lane);
    if constexpr (kWay == Toward::kBelow) lane = std::floor(lane);
    if constexpr (kWay == Toward::kAbove) lane = std::ceil(lane);
  }
  return hn::LoadU(d, lanes);
#else
  if constexpr (kWay == Toward::kNearestEven) return hn::Round(x);
  if constexpr (kWay == Toward::kZero) return hn::Trunc(x);
  return kWay == Toward::kBelow ? hn::Floor(x) : hn::Ceil(x);
#endif
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
