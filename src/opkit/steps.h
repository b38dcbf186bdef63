// A few vector instructions each, which formulas in float have in common. None relies on an FMA.
#pragma once

#include <array>

#include "opkit/tiles.h"

namespace foothill::opkit {

inline constexpr auto kEitherTensor = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
inline constexpr auto kTensorOrScalar = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;

/// A comparison takes whole repeats. The extra bits go unused.
__aicore__ inline int64_t Compared(int64_t count) {
  return RoundUp(count, AscendC::ONE_REPEAT_FLOAT_SIZE);
}

/// s^3 P(s^2), with P's lowest term first. `tail` must be neither `s` nor `square`.
template <size_t kTerms>
__aicore__ inline void OddTail(const LocalTensor<float>& tail, const LocalTensor<float>& s,
                               const LocalTensor<float>& square,
                               const std::array<float, kTerms>& terms, int64_t count) {
  AscendC::Muls(tail, square, terms.back(), count);
  for (auto term = terms.rbegin() + 1; term != terms.rend(); ++term) {
    AscendC::Adds(tail, tail, *term, count);
    AscendC::Mul(tail, tail, square, count);
  }
  AscendC::Mul(tail, tail, s, count);
}

/// `size`, which is not negative, with the sign bit of `x`. `out` must not be `size`.
__aicore__ inline void CopySign(const LocalTensor<float>& out, const LocalTensor<float>& size,
                                const LocalTensor<float>& x, int64_t count) {
  const auto sign = out.ReinterpretCast<uint32_t>();
  const auto halves = out.ReinterpretCast<uint16_t>();  // Or has only 16-bit lanes.
  AscendC::ShiftRight(sign, x.ReinterpretCast<uint32_t>(), 31, count);
  AscendC::ShiftLeft(sign, sign, 31, count);
  AscendC::Or(halves, halves, size.ReinterpretCast<uint16_t>(), 2 * count);
}

}  // namespace foothill::opkit
