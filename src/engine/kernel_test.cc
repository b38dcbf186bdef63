#include "engine/kernel.h"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

namespace foothill {
namespace {

int64_t streamed_elements = 0;

/// Adds 32-bit integers, and holds RunKernel to what it promises a body.
void CheckedSum(const Strip& strip) {
  ASSERT_GT(strip.count, 0);
  ASSERT_EQ(strip.count % 8, 0);
  if (strip.stream) {
    ASSERT_EQ(reinterpret_cast<uintptr_t>(strip.data[2]) % kCacheLine, 0);
    ASSERT_EQ(strip.count * 4 % kCacheLine, 0);
    streamed_elements += strip.count;
  }
  const auto operand = [&](int i, int64_t at) -> int32_t& {
    return reinterpret_cast<int32_t*>(strip.data[i])[(strip.repeated >> i & 1) != 0 ? at % 8 : at];
  };
  for (int64_t at = 0; at < strip.count; ++at) operand(2, at) = operand(0, at) + operand(1, at);
}

TEST(RunKernel, StreamsWholeLinesAndPadsTheRest) {
  constexpr Kernel kSum{CheckedSum, 8, 2, 1, {4, 4, 4}};
  for (int offset = 0; offset < 16; ++offset) {
    for (const int count : {1, 8, 67, 1000, 1001}) {
      std::vector<int32_t> values(1100);
      std::iota(values.begin(), values.end(), 0);
      std::vector<int32_t> expected = values;
      for (int i = 0; i < count; ++i) expected[offset + i] += 5000;

      int32_t addend = 5000;
      auto* in_place = reinterpret_cast<std::byte*>(&values[offset]);
      streamed_elements = 0;
      RunKernel(kSum, {{in_place, reinterpret_cast<std::byte*>(&addend), in_place},
                       0b10,
                       true,
                       count,
                       nullptr});
      ASSERT_EQ(values, expected);
      EXPECT_GE(streamed_elements, count >= 1000 ? count - 30 : 0);
    }
  }
}

}  // namespace
}  // namespace foothill
