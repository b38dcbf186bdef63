// Kernels whose formula takes several vectors at once, so that it can overlap their long chains:
//   Apply(d, Several<V, kCount> x, std::index_sequence<0, ..., kCount - 1> vectors)
#if defined(FOOTHILL_ENGINE_SEVERAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_SEVERAL_INL_H
#undef FOOTHILL_ENGINE_SEVERAL_INL_H
#else
#define FOOTHILL_ENGINE_SEVERAL_INL_H
#endif

#include <utility>

#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <int kVectors>
struct SeveralSteps {
  static constexpr int kCount = HWY_TARGET == HWY_SCALAR ? 1 : kVectors;

  template <class Formula, class T, class /*In*/>
  struct Step {
    using D = hn::ScalableTag<T>;
    static constexpr int kGroup = kCount * hn::MaxLanes(D());

    static HWY_INLINE void Run(const Attributes& /*attributes*/, std::byte* const* out, bool stream,
                               const std::byte* in) {
      using Group = Access<Adjacent<T, kCount>>;
      const auto y = Formula::Apply(D(), Group::Load(D(), in), std::make_index_sequence<kCount>());
      Group::Store(D(), y, out[0], stream);
    }
  };
};

template <class Formula, int kVectors, class... T>
inline constexpr KernelTable kOfSeveral = {
    {DTypeOf<T>(), KernelOf<SeveralSteps<kVectors>::template Step, Formula, T, T>::Describe()}...};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
