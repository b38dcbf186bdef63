// Kernels that turn masks into BOOL elements, and BOOL elements into masks.
#if defined(FOOTHILL_ENGINE_MASKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_MASKS_INL_H
#undef FOOTHILL_ENGINE_MASKS_INL_H
#else
#define FOOTHILL_ENGINE_MASKS_INL_H
#endif

#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// One mask of the lanes of `d`, from two of lanes twice as wide.
template <class D, class Wide>
HWY_INLINE hn::Mask<D> JoinMasks([[maybe_unused]] D d, Wide low, [[maybe_unused]] Wide high) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Mask<D>::FromBool(low.bits != 0);
#elif HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(hn::TFromD<D>) == 4) return {_mm512_kunpackb(high.raw, low.raw)};
  if constexpr (sizeof(hn::TFromD<D>) == 2) return {_mm512_kunpackw(high.raw, low.raw)};
  if constexpr (sizeof(hn::TFromD<D>) == 1) return {_mm512_kunpackd(high.raw, low.raw)};
#else
  const hn::RepartitionToWide<D> wide;
  return hn::MaskFromVec(hn::ConcatEven(d, hn::BitCast(d, hn::VecFromMask(wide, high)),
                                        hn::BitCast(d, hn::VecFromMask(wide, low))));
#endif
}

/// One step of a kernel whose formula returns a mask. It takes as many vectors of its inputs as
/// fill one vector of bytes.
template <class Formula, class Out, class... In>
struct MaskStep {
  using Lane = std::common_type_t<typename Access<In>::Lane...>;
  using Bytes = hn::ScalableTag<uint8_t>;
  static constexpr int kGroup = hn::MaxLanes(Bytes());

  /// The results from element `first` on, as a mask of lanes of `kBytes`.
  template <size_t kBytes, class... Pointers>
  static HWY_INLINE auto Results(const Attributes& attributes, size_t first, Pointers... in) {
    const hn::ScalableTag<hwy::UnsignedFromSize<kBytes>> to;
    if constexpr (kBytes == sizeof(Lane)) {
      const hn::ScalableTag<Lane> d;
      return hn::RebindMask(
          to,
          ApplyFormula<Formula>(d, attributes, Access<In>::Load(d, in + first * sizeof(In))...));
    } else {
      const size_t middle = first + hn::Lanes(to) / 2;
      return JoinMasks(to, Results<2 * kBytes>(attributes, first, in...),
                       Results<2 * kBytes>(attributes, middle, in...));
    }
  }

  template <class... Pointers>
  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             Pointers... in) {
    const Bytes d;
    StoreVector(d, hn::IfThenElseZero(Results<1>(attributes, 0, in...), hn::Set(d, 1)), out[0],
                stream);
  }
};

template <class Formula, class... In>
inline constexpr Kernel kMaskKernel = KernelOf<MaskStep, Formula, Bool, In...>::Describe();

/// A BOOL input of a kernel with unsigned lanes of any width. The formula gets the mask of the
/// elements that are false.
struct Falsity {
  uint8_t bits;
};

template <>
struct Access<Falsity> {
  template <class D>
  static HWY_INLINE auto Widen(D d, const std::byte* from) {
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return Access<uint8_t>::Load(d, from);
    } else {
      using Narrow = std::conditional_t<sizeof(hn::TFromD<D>) == 8, uint32_t, uint8_t>;
      return hn::PromoteTo(d, Widen(hn::Rebind<Narrow, D>(), from));
    }
  }
  template <class D>
  static HWY_INLINE hn::Mask<D> Load(D d, const std::byte* from) {
    return hn::Eq(Widen(d, from), hn::Zero(d));
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
