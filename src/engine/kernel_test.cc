#include "engine/kernel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <vector>

#include "engine/loop.h"
#include "runtime/settings.h"

namespace foothill {
namespace {

std::atomic<int64_t> streamed_elements = 0;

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

constexpr Kernel kCheckedSum{CheckedSum, 8, 2, 1, {4, 4, 4}};

std::byte* Bytes(int32_t& element) { return reinterpret_cast<std::byte*>(&element); }

std::vector<int32_t> Counting(int count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(RunKernel, StreamsWholeLinesAndPadsTheRest) {
  for (int offset = 0; offset < 16; ++offset) {
    for (const int count : {1, 8, 67, 1000, 1001, 100'003}) {
      std::vector<int32_t> values = Counting(count + 100);
      std::vector<int32_t> expected = values;
      for (int i = 0; i < count; ++i) expected[offset + i] += 5000;

      int32_t addend = 5000;
      std::byte* in_place = Bytes(values[offset]);
      streamed_elements = 0;
      Strip strip(0b10, true, count, nullptr);
      strip.data[0] = strip.data[2] = in_place;
      strip.data[1] = Bytes(addend);
      RunKernel(kCheckedSum, strip);
      ASSERT_EQ(values, expected);
      EXPECT_GE(streamed_elements, count >= 1000 ? count - 30 : 0);
    }
  }
}

/// Output k is the input times k + 1.
void Multiples(const Strip& strip) {
  for (int k = 0; k < 3; ++k) {
    const auto* in = reinterpret_cast<const int32_t*>(strip.data[0]);
    auto* out = reinterpret_cast<int32_t*>(strip.data[1 + k]);
    for (int64_t at = 0; at < strip.count; ++at) out[at] = in[at] * (k + 1);
  }
}

TEST(RunKernel, StreamsOutputsThatAreOutOfStep) {
  constexpr Kernel kMultiples{Multiples, 8, 1, 3, {4, 4, 4, 4}};
  for (int count = 250; count < 700; ++count) {
    std::vector<int32_t> in = Counting(count);
    std::vector<int32_t> out(4 * count, -1);
    std::vector<int32_t> expected = out;
    Strip strip(0, true, count, nullptr);
    strip.data[0] = Bytes(in[0]);
    for (int k = 0; k < 3; ++k) {
      const int start = count % 17 + k * (count + 3);
      strip.data[1 + k] = Bytes(out[start]);
      for (int i = 0; i < count; ++i) expected[start + i] = i * (k + 1);
    }
    RunKernel(kMultiples, strip);
    ASSERT_EQ(out, expected) << count;
  }
}

TEST(Loop, StreamsOnlyWhatIsTooLargeForTheCacheAndNotInPlace) {
  const int64_t large = Settings::Get().streaming_bytes() / 8 + 1;
  std::vector<int32_t> in(large);
  std::vector<int32_t> out(large);
  const auto streamed = [&](int64_t count, std::vector<int32_t>& to) {
    const Dims shape = {count};
    Loop loop(shape, kCheckedSum);
    loop.Add(View::Contiguous(in.data(), DType::kInt32, shape));
    loop.Add(Scalar::Of(1), DType::kInt32);
    loop.Add(View::Contiguous(to.data(), DType::kInt32, shape));
    streamed_elements = 0;
    loop.Run();
    EXPECT_EQ(to[count - 1], 1);
    return streamed_elements.load();
  };
  EXPECT_EQ(streamed(large / 2, out), 0);
  EXPECT_GT(streamed(large, out), large / 2);
  EXPECT_EQ(streamed(large, in), 0);
}

}  // namespace
}  // namespace foothill
