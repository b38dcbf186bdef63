// What converting one value to another dtype means. Floats round once, to nearest even; integers
// wrap; floats truncate and saturate into integers, with 0 for NaN; complex loses its imaginary
// part. The code is free of calls, so that a loop over it vectorises.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/elements.h"

namespace foothill {

inline float ToFloat(BFloat16 x) { return std::bit_cast<float>(uint32_t{x.bits} << 16); }

inline float ToFloat(Float16 x) {
  const uint32_t sign = uint32_t{x.bits & 0x8000U} << 16;
  const uint32_t half = x.bits & 0x7fffU;
  uint32_t bits = (half << 13) + (half < 0x7c00U ? 112U << 23 : 224U << 23);
  if (half < 0x400U) bits = std::bit_cast<uint32_t>(static_cast<float>(half) * 0x1p-24F);
  return std::bit_cast<float>(sign | bits);
}

/// `value` / 2^`shift`, to nearest even.
inline uint32_t ShiftRounding(uint32_t value, uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1U)) >> shift;
}

inline BFloat16 ToBFloat16(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  return {static_cast<uint16_t>(x != x ? bits >> 16 | 0x40U : ShiftRounding(bits, 16))};
}

/// In integers alone, so the caller's floating-point mode does not matter.
inline Float16 ToFloat16(float x) {
  const uint32_t sign = std::bit_cast<uint32_t>(x) >> 16 & 0x8000U;
  const uint32_t bits = std::bit_cast<uint32_t>(x) & 0x7fffffffU;
  const uint32_t exponent = bits >> 23;
  uint32_t half = 0;
  if (bits > 0x7f800000U) {
    half = 0x7e00U | (bits >> 13 & 0x3ffU);
  } else if (exponent >= 127 + 16) {
    half = 0x7c00U;
  } else if (exponent >= 127 - 14) {
    half = ShiftRounding(bits - (112U << 23), 13);
  } else if (exponent >= 127 - 25) {
    half = ShiftRounding((bits & 0x7fffffU) | 0x800000U, 126 - exponent);
  }
  return {static_cast<uint16_t>(sign | half)};
}

/// Rounds to odd: an inexact result has its last bit set. Rounding that to a half type gives what
/// rounding `x` directly would, which going through the nearest float does not.
template <class T>
inline float ToOddFloat(T x) {
  if constexpr (std::is_same_v<T, double>) {
    const auto nearest = static_cast<float>(x);
    const double back = nearest;
    const uint32_t overshot = __builtin_fabs(back) > __builtin_fabs(x) ? 1 : 0;
    const uint32_t inexact = back != x ? 1 : 0;
    return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - overshot) | inexact);
  } else if constexpr (sizeof(T) == 8) {
    // Folding the low 11 bits into the 12th leaves an exact double that rounds the same way.
    const bool huge = __builtin_fabs(static_cast<double>(x)) >= 0x1p53;
    const T folded = (x & T{0x7ff}) != 0 ? (x & ~T{0x7ff}) | T{0x800} : x;
    return ToOddFloat(static_cast<double>(huge ? folded : x));
  } else {
    return ToOddFloat(static_cast<double>(x));
  }
}

template <class To, class From>
inline To SaturateToInteger(From x) {
  using Limits = std::numeric_limits<To>;
  constexpr auto kLowest = static_cast<From>(Limits::min());
  constexpr From kPastMax = static_cast<From>(Limits::max() / 2 + 1) * 2;
  const From above_lowest = x < kLowest ? kLowest : x;
  const auto truncated = static_cast<To>(above_lowest < kPastMax ? above_lowest : From{0});
  return x >= kPastMax ? Limits::max() : truncated;
}

template <class To, class From>
inline To Convert(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (kIsComplex<To>) {
    using Part = decltype(To::re);
    if constexpr (kIsComplex<From>) {
      return {Convert<Part>(x.re), Convert<Part>(x.im)};
    } else {
      return {Convert<Part>(x), Part{}};
    }
  } else if constexpr (kIsComplex<From> && std::is_same_v<To, Bool>) {
    return {static_cast<uint8_t>(Convert<Bool>(x.re).bits | Convert<Bool>(x.im).bits)};
  } else if constexpr (kIsComplex<From>) {
    return Convert<To>(x.re);
  } else if constexpr (kIsHalf<From>) {
    return Convert<To>(ToFloat(x));
  } else if constexpr (std::is_same_v<From, Bool>) {
    return Convert<To>(static_cast<uint8_t>(x.bits != 0));
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {static_cast<uint8_t>(x != 0)};
  } else if constexpr (kIsHalf<To> && !std::is_same_v<From, float>) {
    return Convert<To>(ToOddFloat(x));
  } else if constexpr (std::is_same_v<To, Float16>) {
    return ToFloat16(x);
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return ToBFloat16(x);
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return SaturateToInteger<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

}  // namespace foothill
