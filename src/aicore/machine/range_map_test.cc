#include "aicore/machine/range_map.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace foothill::aicore {
namespace {

constexpr int kSize = 48;
constexpr int kAbsent = -1;

std::vector<int> Expand(const RangeMap<int>& map, Range range) {
  std::vector<int> values(kSize, kAbsent);
  int64_t last = range.begin;
  map.ForEach(range, [&](Range part, int value) {
    EXPECT_TRUE(!part.empty() && part.begin >= last);
    last = part.end;
    std::fill(values.begin() + part.begin, values.begin() + part.end, value);
  });
  return values;
}

size_t Runs(const std::vector<int>& values) {
  size_t runs = 0;
  for (int i = 0; i < kSize; ++i) {
    runs += values[i] != kAbsent && (i == 0 || values[i] != values[i - 1]);
  }
  return runs;
}

TEST(RangeMap, AgreesWithAnArrayAndStaysMinimal) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  RangeMap<int> map;
  std::vector<int> array(kSize, kAbsent);
  for (int step = 0; step < 20000; ++step) {
    const Range range = {below(kSize + 1), below(kSize + 1)};  // Half of them are empty.
    const int action = below(3);
    const int value = below(3);
    if (action == 0) map.Erase(range);
    if (action == 1) map.Assign(range, value);
    if (action == 2) map.Update(range, [&](int& old) { old = (old + value) % 3; });
    for (int64_t i = range.begin; i < range.end; ++i) {
      array[i] = action == 0 ? kAbsent : action == 1 ? value : (std::max(array[i], 0) + value) % 3;
    }
    ASSERT_EQ(Expand(map, kEverything), array) << "step " << step;
    ASSERT_EQ(map.size(), Runs(array)) << "step " << step;

    const Range window = {below(kSize + 1), below(kSize + 1)};
    std::vector<int> seen(kSize, kAbsent);
    for (int64_t i = window.begin; i < window.end; ++i) seen[i] = array[i];
    ASSERT_EQ(Expand(map, window), seen) << "step " << step;
  }
}

TEST(RangeMap, CoarsensOnlyNeighbours) {
  RangeMap<int> map;
  map.Assign({0, 2}, 5);
  map.Assign({2, 3}, 4);
  map.Assign({3, 4}, 6);
  map.Assign({5, 6}, 1);
  map.Coarsen([](int& first, int second) {
    first = std::min(first, second);
    return true;
  });
  std::vector<int> expected = {4, 4, 4, 4, kAbsent, 1};
  expected.resize(kSize, kAbsent);
  EXPECT_EQ(Expand(map, kEverything), expected);
  EXPECT_EQ(map.size(), 2);
}

}  // namespace
}  // namespace foothill::aicore
