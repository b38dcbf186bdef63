// The vector unit has no arithmetic in bfloat16_t or in 8 bits, and half would round every step.
#pragma once

#include "opkit/tiles.h"

namespace foothill::opkit {

/// What a kernel computes in for tensors of T.
template <class T>
using Wide = std::conditional_t<!std::is_integral_v<T>, float,
                                std::conditional_t<sizeof(T) == 1, int32_t, T>>;

template <class T>
inline constexpr bool kWidens = !std::is_same_v<Wide<T>, T>;

/// Gives `src` itself if it is wide already, and otherwise `room`.
template <class T>
__aicore__ inline LocalTensor<Wide<T>> Widen(const LocalTensor<T>& src,
                                             const LocalTensor<Wide<T>>& room,
                                             const LocalTensor<half>& spare, int64_t count) {
  using AscendC::RoundMode;
  if constexpr (!kWidens<T>) {
    return src;
  } else if constexpr (sizeof(T) == 1) {
    AscendC::Cast(spare, src, RoundMode::CAST_NONE, count);
    AscendC::Cast(room, spare, RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(room, src, RoundMode::CAST_NONE, count);
  }
  return room;
}

/// Where to compute what is to end up in `dst`.
template <class T>
__aicore__ inline LocalTensor<Wide<T>> WideResult(const LocalTensor<T>& dst,
                                                  const LocalTensor<Wide<T>>& room) {
  if constexpr (!kWidens<T>) return dst;
  return room;
}

/// From WideResult, which it uses up. Floats round once, and integers wrap.
template <class T>
__aicore__ inline void Narrow(const LocalTensor<T>& dst, const LocalTensor<Wide<T>>& wide,
                              int64_t count) {
  using AscendC::RoundMode;
  if constexpr (sizeof(T) == 1) {
    // A Cast would saturate, so the high bits go first.
    const auto word =
        wide.template ReinterpretCast<std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>();
    const auto shorts = wide.template ReinterpretCast<int16_t>();
    const auto halves = wide.template ReinterpretCast<half>();
    AscendC::ShiftLeft(word, word, 24, count);
    AscendC::ShiftRight(word, word, 24, count);
    AscendC::Cast(shorts, wide, RoundMode::CAST_NONE, count);
    AscendC::Cast(halves, shorts, RoundMode::CAST_NONE, count);
    AscendC::Cast(dst, halves, RoundMode::CAST_NONE, count);
  } else if constexpr (kWidens<T>) {
    AscendC::Cast(dst, wide, RoundMode::CAST_RINT, count);
  }
}

/// Calls `run(T())` for the floating type that the tiling key names.
template <class Run>
__aicore__ inline void WithFloatType(Run run) {
  if (TILING_KEY_IS(kFloatKey)) run(float());
  if (TILING_KEY_IS(kHalfKey)) run(half());
  if (TILING_KEY_IS(kBFloat16Key)) run(bfloat16_t());
}

template <class Run>
__aicore__ inline void WithNumberType(Run run) {
  WithFloatType(run);
  if (TILING_KEY_IS(kInt32Key)) run(int32_t());
  if (TILING_KEY_IS(kInt16Key)) run(int16_t());
  if (TILING_KEY_IS(kInt8Key)) run(int8_t());
  if (TILING_KEY_IS(kUInt8Key)) run(uint8_t());
}

}  // namespace foothill::opkit
