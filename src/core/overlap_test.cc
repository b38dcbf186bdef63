#include "core/overlap.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <vector>

namespace foothill {
namespace {

std::byte memory[1 << 13];

/// Every byte of the view, once for each index that has it.
std::vector<const std::byte*> Bytes(const View& view) {
  std::vector<const std::byte*> bytes;
  for (int64_t flat = 0; flat < view.count(); ++flat) {
    int64_t offset = 0;
    int64_t rest = flat;
    for (int axis = 0; axis < view.rank(); rest /= view.shape[axis++]) {
      offset += rest % view.shape[axis] * view.strides[axis];
    }
    for (int i = 0; i < SizeOf(view.dtype); ++i)
      bytes.push_back(view.data + offset * SizeOf(view.dtype) + i);
  }
  return bytes;
}

View AnyView(std::mt19937& random) {
  constexpr DType kDTypes[] = {DType::kInt8, DType::kInt16, DType::kFloat};
  View view{memory + sizeof memory / 2 + random() % 64, kDTypes[random() % 3], {}, {}};
  for (auto rank = random() % 5; rank > 0; --rank) {
    view.shape.push_back(static_cast<int64_t>(random() % 5));
    view.strides.push_back(static_cast<int64_t>(random() % 61) - 30);
  }
  return view;
}

Overlap Answer(bool overlaps) { return overlaps ? Overlap::kYes : Overlap::kNo; }

TEST(Overlap, AgreesWithListingEveryByte) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const View a = AnyView(random);
    const View b = AnyView(random);
    const std::vector<const std::byte*> of_a = Bytes(a);
    const std::set<const std::byte*> distinct(of_a.begin(), of_a.end());
    const bool shared =
        std::ranges::any_of(Bytes(b), [&](auto byte) { return distinct.contains(byte); });
    ASSERT_EQ(Overlaps(a, b), Answer(shared)) << trial;
    ASSERT_EQ(OverlapsItself(a), Answer(distinct.size() < of_a.size())) << trial;
  }
}

TEST(Overlap, SeesThatHugeInterleavedViewsAreApart) {
  const View left{memory, DType::kFloat, {1 << 24, 100}, {200, 1}};
  const View right{memory + 400, DType::kFloat, {1 << 24, 100}, {200, 1}};
  EXPECT_EQ(Overlaps(left, right), Overlap::kNo);
  const View fourths{memory, DType::kInt8, {int64_t{1} << 40}, {4}};
  const View odd_sixths{memory + 1, DType::kInt8, {int64_t{1} << 40}, {6}};
  EXPECT_EQ(Overlaps(fourths, odd_sixths), Overlap::kNo);
}

TEST(Overlap, GivesUpOnTangledStrides) {
  View view{memory, DType::kInt8, {}, {}};
  std::mt19937_64 random(1);
  while (view.rank() < kMaxRank) {
    view.shape.push_back(12);
    view.strides.push_back(static_cast<int64_t>((random() >> 16) | uint64_t{1} << 48));
  }
  EXPECT_EQ(OverlapsItself(view), Overlap::kUnknown);
}

}  // namespace
}  // namespace foothill
