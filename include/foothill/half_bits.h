// The two 16-bit float formats, for the library and for kernels' `half` and `bfloat16_t`. C++17.
#ifndef FOOTHILL_HALF_BITS_H_
#define FOOTHILL_HALF_BITS_H_

#include <cstdint>
#include <type_traits>

namespace foothill {

constexpr uint32_t BitsOfFloat(float x) { return __builtin_bit_cast(uint32_t, x); }
constexpr float FloatOfBits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

constexpr float FromBFloat16Bits(uint16_t x) { return FloatOfBits(uint32_t{x} << 16); }

constexpr float FromFloat16Bits(uint16_t x) {
  const uint32_t sign = uint32_t{x & 0x8000U} << 16;
  const uint32_t size = x & 0x7fffU;
  uint32_t bits = (size << 13) + (size < 0x7c00U ? 112U << 23 : 224U << 23);
  if (size < 0x400U) bits = BitsOfFloat(static_cast<float>(size) * 0x1p-24F);
  return FloatOfBits(sign | bits);
}

/// `value` / 2^`shift`, to nearest even.
constexpr uint32_t ShiftRounding(uint32_t value, uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1U)) >> shift;
}

constexpr uint16_t ToBFloat16Bits(float x) {
  const uint32_t bits = BitsOfFloat(x);
  return static_cast<uint16_t>(x != x ? bits >> 16 | 0x40U : ShiftRounding(bits, 16));
}

/// In integers alone, so the caller's floating-point mode does not matter.
constexpr uint16_t ToFloat16Bits(float x) {
  const uint32_t sign = BitsOfFloat(x) >> 16 & 0x8000U;
  const uint32_t bits = BitsOfFloat(x) & 0x7fffffffU;
  const uint32_t exponent = bits >> 23;
  uint32_t size = 0;
  if (bits > 0x7f800000U) {
    size = 0x7e00U | (bits >> 13 & 0x3ffU);
  } else if (exponent >= 127 + 16) {
    size = 0x7c00U;
  } else if (exponent >= 127 - 14) {
    size = ShiftRounding(bits - (112U << 23), 13);
  } else if (exponent >= 127 - 25) {
    size = ShiftRounding((bits & 0x7fffffU) | 0x800000U, 126 - exponent);
  }
  return static_cast<uint16_t>(sign | size);
}

/// Rounds to odd: an inexact result has its last bit set. Rounding that to a half type gives what
/// rounding `x` directly would, which going through the nearest float does not.
template <class T>
constexpr float ToOddFloat(T x) {
  if constexpr (std::is_same_v<T, float>) {
    return x;
  } else if constexpr (std::is_same_v<T, double>) {
    const auto nearest = static_cast<float>(x);
    const double back = nearest;
    const uint32_t overshot = __builtin_fabs(back) > __builtin_fabs(x) ? 1 : 0;
    const uint32_t inexact = back != x ? 1 : 0;
    return FloatOfBits((BitsOfFloat(nearest) - overshot) | inexact);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    // Folding the low 11 bits into the 12th leaves an exact double that rounds the same way.
    const bool huge = __builtin_fabs(static_cast<double>(x)) >= 0x1p53;
    const T folded = (x & T{0x7ff}) != 0 ? (x & ~T{0x7ff}) | T{0x800} : x;
    return ToOddFloat(static_cast<double>(huge ? folded : x));
  } else {
    return ToOddFloat(static_cast<double>(x));
  }
}

}  // namespace foothill

#endif
