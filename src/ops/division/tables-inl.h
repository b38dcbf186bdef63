// The kernel tables of operators that divide. The folder `arithmetic` uses them too.
#if defined(FOOTHILL_OPS_DIVISION_TABLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_OPS_DIVISION_TABLES_INL_H
#undef FOOTHILL_OPS_DIVISION_TABLES_INL_H
#else
#define FOOTHILL_OPS_DIVISION_TABLES_INL_H
#endif

#include "engine/map-inl.h"
#include "ops/division/checks.h"
#include "simd/division-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Formulas get integers one by one. Unsigned ones have their own, which operators may share.
template <class Signed, class Unsigned = Signed>
inline constexpr KernelTable kIntegerDivisions =
    kElementBinary<Signed, int8_t, int16_t, int32_t, int64_t> +
    kElementBinary<Unsigned, uint8_t, uint16_t, uint32_t, uint64_t>;

template <ops::WholePart kPart>
struct WholeDivision {
  using enum ops::WholePart;
  static constexpr bool kFloors = kPart == kFloor || kPart == kRestOfFloor;
  static constexpr bool kIsRest = kPart == kRestOfFloor || kPart == kRestOfTruncated;

  static HWY_INLINE auto PartOf(auto both) { return kIsRest ? both.remainder : both.quotient; }

  template <class V>
  static HWY_INLINE V Apply([[maybe_unused]] auto d, V x, V y) {
    if constexpr (std::is_integral_v<V> && kFloors) {
      return PartOf(FlooringDivision(x, y));
    } else if constexpr (std::is_integral_v<V>) {
      return PartOf(TruncatingDivision(x, y));
    } else if constexpr (kIsRest) {
      return kFloors ? FloorRemainder(d, x, y) : Fmod(d, x, y);
    } else {
      return kFloors ? FloorQuotient(d, x, y) : TruncatedQuotient(d, x, y);
    }
  }
};

/// Unsigned integers have the same floor as truncation, so the two operators share those kernels.
template <ops::WholePart kPart, ops::WholePart kOfUnsigned = kPart>
inline constexpr KernelTable kDivisions =
    kBinary<WholeDivision<kPart>, float, double> +
    kIntegerDivisions<WholeDivision<kPart>, WholeDivision<kOfUnsigned>>;

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
