// Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011). Any block of a stream can be had without those before it, so threads share no state.
#pragma once

#include <cstdint>

namespace foothill::ops {

inline constexpr int kWordsPerBlock = 4;

struct RandomStream {
  static constexpr uint32_t kRounds = 10;
  static constexpr uint32_t kMultipliers[] = {0xD2511F53, 0xCD9E8D57};

  uint64_t seed;    // The key.
  uint64_t offset;  // The counter's high half. The low half counts blocks.

  constexpr uint32_t Key(uint32_t round, int half) const {
    return static_cast<uint32_t>(seed >> 32 * half) + round * (half == 0 ? 0x9E3779B9 : 0xBB67AE85);
  }

  [[gnu::always_inline]] constexpr void Block(uint64_t index, uint32_t* words) const {
    const auto low = [](uint64_t x) { return static_cast<uint32_t>(x); };
    const auto high = [](uint64_t x) { return static_cast<uint32_t>(x >> 32); };
    uint32_t a = low(index);
    uint32_t b = high(index);
    uint32_t c = low(offset);
    uint32_t d = high(offset);
#pragma GCC unroll 10
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint64_t first = uint64_t{kMultipliers[0]} * a;
      const uint64_t second = uint64_t{kMultipliers[1]} * c;
      a = high(second) ^ b ^ Key(round, 0);
      b = low(second);
      c = high(first) ^ d ^ Key(round, 1);
      d = low(first);
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
  }
};

}  // namespace foothill::ops
