// Turns a formula into a Kernel. A formula is a struct with one static function,
//   Apply(d, inputs...)   or   Apply(d, attributes, inputs...)
// which takes and returns what engine/access-inl.h loads and stores.
#if defined(FOOTHILL_ENGINE_MAP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_MAP_INL_H
#undef FOOTHILL_ENGINE_MAP_INL_H
#else
#define FOOTHILL_ENGINE_MAP_INL_H
#endif

#include <algorithm>
#include <utility>

#include "engine/access-inl.h"
#include "engine/kernel.h"
#include "engine/kernel_table.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// In the place of a kernel's output type: `kCount` separate outputs, returned as a Several.
template <class E, int kCount>
struct Planes {};

template <class Out>
struct Outputs {
  using Element = Out;
  static constexpr int kCount = 1;
};

template <class E, int kPlanes>
struct Outputs<Planes<E, kPlanes>> {
  using Element = E;
  static constexpr int kCount = kPlanes;
};

template <class Formula, class D, class... Values>
HWY_INLINE auto ApplyFormula(D d, const Attributes& attributes, Values... values) {
  if constexpr (requires { Formula::Apply(d, values...); }) {
    return Formula::Apply(d, values...);
  } else {
    return Formula::Apply(d, attributes, values...);
  }
}

/// One step of a kernel whose formula works on vectors.
template <class Formula, class Out, class... In>
struct VectorStep {
  using Element = typename Outputs<Out>::Element;
  using D = hn::ScalableTag<typename Access<Element>::Lane>;
  static constexpr int kGroup = hn::MaxLanes(D());

  template <class... Pointers>
  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             Pointers... in) {
    const D d;
    const auto result = ApplyFormula<Formula>(d, attributes, Access<In>::Load(d, in)...);
    if constexpr (Outputs<Out>::kCount == 1) {
      Access<Element>::Store(d, result, out[0], stream);
    } else {
#pragma GCC unroll 4
      for (int i = 0; i < Outputs<Out>::kCount; ++i) {
        Access<Element>::Store(d, result.at[i], out[i], stream);
      }
    }
  }
};

/// One step of a kernel whose formula works on single elements, for what Highway has no operation
/// for. The compiler vectorises it where the instruction set allows.
template <class Formula, class Out, class... In>
struct ElementStep {
  using Bytes = hn::ScalableTag<uint8_t>;
  // One vector of the narrowest operand. With more, the results would pass through the stack, and
  // those stores would halve the speed of streaming.
  static constexpr int kGroup =
      std::max<int>(hn::MaxLanes(Bytes()) / std::min({sizeof(Out), sizeof(In)...}), 8);

  template <class... Pointers>
  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             Pointers... in) {
    Out results[kGroup];
#pragma GCC unroll 1  // Unrolled first, the loop would not be vectorised.
    for (int i = 0; i < kGroup; ++i) {
      results[i] =
          ApplyFormula<Formula>(Bytes(), attributes, reinterpret_cast<const In*>(in)[i]...);
    }
    if constexpr (hn::MaxLanes(Bytes()) == 1) {
      std::memcpy(out[0], results, sizeof results);
    } else {
      StoreArray(Bytes(), results, out[0], stream);
    }
  }
};

template <template <class...> class Step, class Formula, class Out, class... In>
struct KernelOf {
  using OneStep = Step<Formula, Out, In...>;
  static constexpr int kGroup = OneStep::kGroup;
  static constexpr int kInputs = sizeof...(In);
  static constexpr int kOutputs = Outputs<Out>::kCount;
  static constexpr int kOutSize = sizeof(typename Outputs<Out>::Element);
  static_assert(kGroup * std::max<int>({kOutSize, sizeof(In)...}) <= kMaxGroupBytes);
  static_assert(kOutputs <= kMaxLoopOutputs && kOutSize <= kMaxElementBytes);

  template <size_t... kIn, size_t... kOut>
  static HWY_INLINE void Loop(const Strip& strip, std::index_sequence<kIn...> /*inputs*/,
                              std::index_sequence<kOut...> /*outputs*/) {
    // Local copies, which the compiler knows that no store can change.
    const Attributes attributes = *strip.attributes;
    const bool stream = strip.stream;
    const size_t steps[] = {(strip.repeated >> kIn & 1U) != 0 ? 0 : kGroup * sizeof(In)...};
    const std::byte* in[] = {strip.data[kIn]...};
    std::byte* out[] = {strip.data[kInputs + kOut]...};
    const std::byte* const end = out[0] + strip.count * kOutSize;
    do {
      OneStep::Run(attributes, out, stream, in[kIn]...);
      ((in[kIn] += steps[kIn]), ...);
      ((out[kOut] += ptrdiff_t{kGroup} * kOutSize), ...);
    } while (out[0] != end);
  }

  [[gnu::flatten]] static void Body(const Strip& strip) {
    Loop(strip, std::make_index_sequence<kInputs>(), std::make_index_sequence<kOutputs>());
  }

  static consteval Kernel Describe() {
    Kernel kernel{&Body, kGroup, kInputs, kOutputs, {sizeof(In)...}};
    std::fill_n(kernel.sizes + kInputs, kOutputs, kOutSize);
    return kernel;
  }
};

template <class Formula, class Out, class... In>
inline constexpr Kernel kVectorKernel = KernelOf<VectorStep, Formula, Out, In...>::Describe();

template <class Formula, class Out, class... In>
inline constexpr Kernel kElementKernel = KernelOf<ElementStep, Formula, Out, In...>::Describe();

/// The kernels of a formula whose operands all have one of the types `T`.
template <class Formula, class... T>
inline constexpr KernelTable kUnary = {{DTypeOf<T>(), kVectorKernel<Formula, T, T>}...};

template <class Formula, class... T>
inline constexpr KernelTable kBinary = {{DTypeOf<T>(), kVectorKernel<Formula, T, T, T>}...};

template <class Formula, class... T>
inline constexpr KernelTable kElementBinary = {{DTypeOf<T>(), kElementKernel<Formula, T, T, T>}...};

struct Identity {
  static HWY_INLINE auto Apply(auto /*d*/, auto x) { return x; }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
