// Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011). Any block of a stream can be had without those before it, so threads share no state.
#pragma once

#include <cstdint>

namespace foothill::ops {

inline constexpr int kWordsPerBlock = 4;

struct RandomStream {
  uint64_t seed;    // The key.
  uint64_t offset;  // The counter's high half. The low half counts blocks.

  [[gnu::always_inline]] constexpr void Block(uint64_t index, uint32_t* words) const {
    const auto low = [](uint64_t x) { return static_cast<uint32_t>(x); };
    const auto high = [](uint64_t x) { return static_cast<uint32_t>(x >> 32); };
    uint32_t a = low(index);
    uint32_t b = high(index);
    uint32_t c = low(offset);
    uint32_t d = high(offset);
#pragma GCC unroll 10
    for (uint32_t round = 0; round < 10; ++round) {
      const uint64_t first = uint64_t{0xD2511F53} * a;
      const uint64_t second = uint64_t{0xCD9E8D57} * c;
      a = high(second) ^ b ^ (low(seed) + round * 0x9E3779B9);
      b = low(second);
      c = high(first) ^ d ^ (high(seed) + round * 0xBB67AE85);
      d = low(first);
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
  }
};

}  // namespace foothill::ops
