// What converting one value to another dtype means. Floats round once, to nearest even; integers
// wrap; floats truncate and saturate into integers, with 0 for NaN; complex loses its imaginary
// part. The code is free of calls, so that a loop over it vectorises.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/elements.h"
#include "foothill/half_bits.h"

namespace foothill {

inline float ToFloat(BFloat16 x) { return FromBFloat16Bits(x.bits); }
inline float ToFloat(Float16 x) { return FromFloat16Bits(x.bits); }
inline BFloat16 ToBFloat16(float x) { return {ToBFloat16Bits(x)}; }
inline Float16 ToFloat16(float x) { return {ToFloat16Bits(x)}; }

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
