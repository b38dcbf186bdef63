// Sort32, MrgSort and Extract.
#include <algorithm>
#include <array>

#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

struct Record {
  Real score;
  uint32_t index;
};
using Records = std::vector<Record>;

void SortDescending(Records& records) {
  std::ranges::stable_sort(records, std::greater(), &Record::score);
}

/// The score is at byte 0, the index at byte 4, and anything between is zero.
void Put(Slot& slot, int first, const Records& records) {
  const int per_record = 64 / slot.element.bits;
  for (const Record& record : records) {
    std::fill_n(&slot.bytes[8 * first], 8, 0);
    slot.Set(first * per_record, record.score);
    std::memcpy(&slot.bytes[8 * first++ + 4], &record.index, 4);
  }
}

template <class T>
void CheckSortAndExtract() {
  constexpr int kRepeats = 5;
  Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2, -6, 6, 0.5), Slot(kOf<uint32_t>, 3)};
  before[1].Set(3, -INFINITY);
  before[1].Set(9, INFINITY);
  Slots sorted = before;
  Slots extracted = before;
  for (int first = 0; first < 32 * kRepeats; first += 32) {
    Records group;
    for (int i = first; i < first + 32; ++i) {
      group.push_back({before[1][i], static_cast<uint32_t>(before[2].Bits(i))});
    }
    SortDescending(group);
    Put(sorted[0], first, group);
    for (int i = 0; i < 32; ++i) {
      extracted[1].Set(first + i, group[i].score);
      extracted[2].Set(first + i, group[i].index);
    }
  }
  extracted[0] = sorted[0];
  ExpectSlots(RunOn(before, [] { Sort32(At<T>(0), At<T>(1), At<uint32_t>(2), kRepeats); }), sorted);
  ExpectSlots(RunOn(sorted, [] { Extract(At<T>(1), At<uint32_t>(2), At<T>(0), kRepeats); }),
              extracted);
}

TEST(Sorting, Sort32AndExtract) {
  CheckSortAndExtract<float>();
  CheckSortAndExtract<half>();
}

struct Merge {
  std::array<uint16_t, 4> lengths;
  int lists = 4;
  bool stops = false;
  int repeats = 1;
};

/// The lists lie one after the other in slot 1.
template <class T>
std::array<uint16_t, 4> CallMrgSort(const Merge& merge) {
  constexpr int kPerRecord = 8 / sizeof(T);
  const auto first = At<T>(1);
  const auto second = first[merge.lengths[0] * kPerRecord];
  const auto third = second[merge.lengths[1] * kPerRecord];
  MrgSort(At<T>(0), MrgSortSrcList<T>{first, second, third, third[merge.lengths[2] * kPerRecord]},
          MrgSort4Info{merge.lengths.data(), merge.stops, (1 << merge.lists) - 1, merge.repeats});
  std::array<uint16_t, 4> taken = {};
  GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
  return taken;
}

void CheckMerge(Element element, std::array<uint16_t, 4> (*call)(const Merge&),
                const Merge& merge) {
  const Slot scores(element, 3, -20, 20, 1);
  Slots before = {Slot(element, 1), Slot(element, 2)};
  Slot result = before[0];
  std::array<uint16_t, 4> counts = {};
  for (int repeat = 0, next = 0; repeat < merge.repeats; ++repeat) {
    const int start = next;
    Records all;
    for (int list = 0; list < merge.lists; ++list) {
      Records own;
      for (int i = next; i < next + merge.lengths[list]; ++i) {
        own.push_back({scores[i], static_cast<uint32_t>(4 * i + list)});
      }
      SortDescending(own);
      Put(before[1], next, own);
      next += merge.lengths[list];
      all.insert(all.end(), own.begin(), own.end());
    }
    SortDescending(all);
    counts = {};
    for (size_t i = 0; i < all.size(); ++i) {
      const uint32_t list = all[i].index % 4;
      if (++counts[list] == merge.lengths[list] && merge.stops) all.resize(i + 1);
    }
    Put(result, start, all);
  }
  std::array<uint16_t, 4> taken = {};
  ExpectSlots(RunOn(before, [&] { taken = call(merge); }), {result, before[1]});
  EXPECT_EQ(taken, counts);
}

TEST(Sorting, MrgSort) {
  constexpr Merge kMerges[] = {
      {{32, 32, 32, 32}},       {{7, 100, 1, 33}},
      {{20, 41, 9, 9}, 2},      {{20, 41, 9, 9}, 3},
      {{12, 0, 5, 30}},         {{32, 8, 40, 16}, 4, true},
      {{32, 8, 0, 0}, 2, true}, {{32, 32, 32, 32}, 4, false, 3},
  };
  for (const Merge& merge : kMerges) {
    SCOPED_TRACE(&merge - kMerges);
    CheckMerge(kOf<float>, CallMrgSort<float>, merge);
    CheckMerge(kOf<half>, CallMrgSort<half>, merge);
  }
}

// A kernel that forgets to sort its lists must not get a sorted result here and fail on a device.
TEST(Sorting, MrgSortOnlyMerges) {
  Slots before = {Slot(kOf<float>, 1), Slot(kOf<float>, 2)};
  Put(before[1], 0, {{1, 0}, {9, 1}, {5, 2}, {0, 3}});
  Slots expected = before;
  Put(expected[0], 0, {{5, 2}, {1, 0}, {9, 1}, {0, 3}});
  ExpectSlots(RunOn(before, [] { CallMrgSort<float>({{2, 2, 0, 0}, 2}); }), expected);
}

TEST(Sorting, InstructionsOfOlderChipsAreRefused) {
  const std::function<void()> kernels[] = {
      [] { RpSort16(At<half>(0), At<half>(1), 1); },
      [] { MrgSort4(At<half>(0), MrgSortSrcList<half>(), MrgSort4Info()); },
  };
  for (const auto& kernel : kernels) {
    const Outcome outcome = Launch(1, kernel);
    EXPECT_NE(outcome.status, ACL_SUCCESS);
    EXPECT_THAT(outcome.reports, ::testing::HasSubstr("chips before Atlas A2"));
  }
}

}  // namespace
}  // namespace foothill::testing::instructions
