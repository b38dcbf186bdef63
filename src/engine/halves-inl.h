// Kernels of their own for the half types, for formulas so cheap that the engine's two passes of
// conversion would take half as long again.
#if defined(FOOTHILL_ENGINE_HALVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_HALVES_INL_H
#undef FOOTHILL_ENGINE_HALVES_INL_H
#else
#define FOOTHILL_ENGINE_HALVES_INL_H
#endif

#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Takes two adjacent BF16 values as one 32-bit lane, which needs no shuffle either way. Its
/// rounding keeps a NaN that comes from an operand, and the default one; another could become a
/// number.
template <class Formula, class Out, class... In>
struct BFloat16PairStep {
  using D = hn::ScalableTag<float>;
  using Bits = hn::RebindToUnsigned<D>;
  static constexpr int kGroup = 2 * hn::MaxLanes(D());

  /// In the upper half of each lane.
  static HWY_INLINE auto Rounded(const Attributes& attributes, auto... x) {
    return NumberRoundedToBFloat16(D(),
                                   ApplyFormula<Formula>(D(), attributes, hn::BitCast(D(), x)...));
  }

  template <class... Pointers>
  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             Pointers... in) {
    const Bits du;
    const auto upper = hn::Set(du, 0xffff0000);
    const auto first = Rounded(attributes, hn::ShiftLeft<16>(Access<uint32_t>::Load(du, in))...);
    const auto second = Rounded(attributes, hn::And(Access<uint32_t>::Load(du, in), upper)...);
    StoreVector(du, hn::OrAnd(hn::ShiftRight<16>(first), second, upper), out[0], stream);
  }
};

template <class T, size_t>
using Repeated = T;

template <template <class...> class Step, class Formula, class Half, size_t... kInput>
consteval KernelTable::Entry HalfEntry(std::index_sequence<kInput...> /*inputs*/) {
  Kernel kernel = KernelOf<Step, Formula, Half, Repeated<Half, kInput>...>::Describe();
  kernel.widens = true;
  return {DTypeOf<Half>(), kernel};
}

/// Both half types, for a formula of `kInputs` floats. The table needs a kernel for FLOAT too.
template <class Formula, size_t kInputs = 1>
inline constexpr KernelTable kHalves = {
    HalfEntry<VectorStep, Formula, Float16>(std::make_index_sequence<kInputs>()),
#if HWY_TARGET == HWY_SCALAR  // Its loads need aligned lanes.
    HalfEntry<VectorStep, Formula, BFloat16>(std::make_index_sequence<kInputs>()),
#else
    HalfEntry<BFloat16PairStep, Formula, BFloat16>(std::make_index_sequence<kInputs>()),
#endif
};

/// All four floating dtypes, for a formula of one input.
template <class Formula>
inline constexpr KernelTable kFloats = kUnary<Formula, float, double> + kHalves<Formula>;

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
