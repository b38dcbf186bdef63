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

/// Takes two adjacent BF16 values as one 32-bit lane, which needs no shuffle either way.
template <class Formula, class Out, class In>
struct BFloat16PairStep {
  using D = hn::ScalableTag<float>;
  static constexpr int kGroup = 2 * hn::MaxLanes(D());

  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             const std::byte* in) {
    const D d;
    const hn::RebindToUnsigned<D> du;
    const auto upper_half = hn::Set(du, 0xffff0000);
    const auto rounded = [&](auto x) HWY_ATTR {
      const auto y = hn::BitCast(du, ApplyFormula<Formula>(d, attributes, hn::BitCast(d, x)));
      return y + hn::Set(du, 0x7fff) + hn::And(hn::ShiftRight<16>(y), hn::Set(du, 1));
    };
    const auto pairs = Access<uint32_t>::Load(du, in);
    const auto first = hn::ShiftRight<16>(rounded(hn::ShiftLeft<16>(pairs)));
    StoreVector(du, hn::OrAnd(first, rounded(hn::And(pairs, upper_half)), upper_half), out[0],
                stream);
  }
};

/// For a formula of one operand whose only NaNs are its operand's and the default one. Rounding
/// could turn another NaN into a number.
template <class Formula>
inline constexpr KernelTable kUnaryHalves = {
    {DType::kFloat16, kVectorKernel<Formula, Float16, Float16>},
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128  // Their loads need aligned lanes.
    {DType::kBFloat16, kVectorKernel<Formula, BFloat16, BFloat16>},
#else
    {DType::kBFloat16, KernelOf<BFloat16PairStep, Formula, BFloat16, BFloat16>::Describe()},
#endif
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
