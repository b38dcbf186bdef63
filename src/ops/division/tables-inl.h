// The kernel tables of operators that divide. The folder `arithmetic` uses them too.
#if defined(FOOTHILL_OPS_DIVISION_TABLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_OPS_DIVISION_TABLES_INL_H
#undef FOOTHILL_OPS_DIVISION_TABLES_INL_H
#else
#define FOOTHILL_OPS_DIVISION_TABLES_INL_H
#endif

#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class Formula, class... T>
inline constexpr KernelTable kOfElementPairs = {
    {DTypeOf<T>(), kElementKernel<Formula, T, T, T>}...};

/// Formulas get integers one by one. Unsigned ones have their own, which operators may share.
template <class Signed, class Unsigned = Signed>
inline constexpr KernelTable kIntegerDivisions =
    kOfElementPairs<Signed, int8_t, int16_t, int32_t, int64_t> +
    kOfElementPairs<Unsigned, uint8_t, uint16_t, uint32_t, uint64_t>;

template <class Signed, class Unsigned>
inline constexpr KernelTable kDivisions =
    kBinary<Signed, float, double> + kIntegerDivisions<Signed, Unsigned>;

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
