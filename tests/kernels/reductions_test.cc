// Sums, maxima and minima. The values are small integers, so that the order of adding is no matter
// and equal extremes are common.
#include <map>

#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

using enum ReduceOrder;

enum Kind : uint8_t { kSum, kMax, kMin };
enum Group : uint8_t { kAll, kRepeat, kBlock, kPair };

constexpr int kOffset = 2;  // Results need not start on a block.
constexpr int kStride = 3;  // Of the results.

struct ReductionCase {
  const char* name;
  void (*call)(const Form& form);
  Kind kind;
  Group group;
  ReduceOrder order = ORDER_ONLY_VALUE;
};

// `counted` is the call for the count form, and the rest are the arguments of the repeat form.
#define FOOTHILL_REDUCE(name, counted, ...) \
#name, [](const Form& form) {                                    \
    const auto dst = At<T>(0)[kOffset];                            \
    const auto src = At<T>(1);                                     \
    [[maybe_unused]] const auto work = At<T>(2);                   \
    [[maybe_unused]] const auto [block, repeat] = form.strides[1]; \
    if (form.style == Form::kCount) return counted;                \
    const model::Mask mask = form.Mask();                          \
    if (form.sets_mask()) return name(dst, src, __VA_ARGS__);      \
    name<T, false>(dst, src, __VA_ARGS__);                         \
  }
#define ALL(name, ...)                                                                           \
  FOOTHILL_REDUCE(name, name(dst, src, work, form.count __VA_OPT__(, ) __VA_ARGS__), work, mask, \
                  form.repeats, repeat __VA_OPT__(, ) __VA_ARGS__)
#define WHOLE(name, ...)                                            \
  FOOTHILL_REDUCE(name, void(), mask, form.repeats, kStride, block, \
                  repeat __VA_OPT__(, ) __VA_ARGS__)
#define PARTIAL(name) FOOTHILL_REDUCE(name, void(), form.repeats, mask, kStride, block, repeat)

Slots Reference(const ReductionCase& test, const Slots& before, const Form& form) {
  const Element element = before[0].element;
  const int width = test.group == kPair    ? 2
                    : test.group == kBlock ? element.per_block()
                                           : element.per_repeat();
  std::map<int, std::pair<Real, int>> results;
  for (const Form::Lane lane : form.Lanes()) {
    const int place =
        test.group == kAll ? 0 : (lane.repeat * kStride * form.per_repeat + lane.lane) / width;
    const std::pair next(before[1][form.IndexOf(1, element, lane)],
                         test.group == kAll ? lane.serial : lane.lane);
    const auto [found, fresh] = results.emplace(place, next);
    auto& so_far = found->second;
    if (test.kind == kSum && !fresh) so_far.first += next.first;
    if (test.kind == kMax && next.first > so_far.first) so_far = next;
    if (test.kind == kMin && next.first < so_far.first) so_far = next;
  }
  Slots expected = before;
  const bool both = test.order == ORDER_VALUE_INDEX || test.order == ORDER_INDEX_VALUE;
  for (const auto& [place, result] : results) {
    int at = kOffset + (both ? 2 : 1) * place;
    if (test.order == ORDER_INDEX_VALUE || test.order == ORDER_ONLY_INDEX) {
      expected[0].SetBits(at++, result.second);
    }
    if (test.order != ORDER_ONLY_INDEX) expected[0].Set(at++, result.first);
    if (test.order == ORDER_VALUE_INDEX) expected[0].SetBits(at, result.second);
  }
  return expected;
}

void Check(Element element, std::initializer_list<ReductionCase> cases) {
  const Slots before = {Slot(element, 1), Slot(element, 2, -40, 40, 1)};
  for (const ReductionCase& test : cases) {
    for (Form form : Forms(element.per_repeat())) {
      SCOPED_TRACE(test.name + (" of " + NameOf(element) + ", " + form.name));
      if (test.group != kAll && form.counted()) continue;
      if (test.group == kAll) form.strides[1].block = 1;
      ExpectSlots(RunOn(before, [&] { test.call(form); }), Reference(test, before, form));
    }
  }
}

template <class T>
void CheckReductions() {
  Check(
      kOf<T>,
      {
          {ALL(ReduceSum), kSum, kAll},
          {ALL(ReduceMax), kMax, kAll},
          {ALL(ReduceMin), kMin, kAll},
          {ALL(ReduceMax, true), kMax, kAll, ORDER_VALUE_INDEX},
          {ALL(ReduceMin, true), kMin, kAll, ORDER_VALUE_INDEX},
          {WHOLE(WholeReduceSum), kSum, kRepeat},
          {WHOLE(WholeReduceMax), kMax, kRepeat, ORDER_VALUE_INDEX},
          {WHOLE(WholeReduceMin, ORDER_INDEX_VALUE), kMin, kRepeat, ORDER_INDEX_VALUE},
          {WHOLE(WholeReduceMax, ORDER_ONLY_VALUE), kMax, kRepeat},
          {WHOLE(WholeReduceMin, ORDER_ONLY_INDEX), kMin, kRepeat, ORDER_ONLY_INDEX},
          {FOOTHILL_REDUCE(RepeatReduceSum, void(), form.repeats, mask, 0, block, kStride, repeat),
           kSum, kRepeat},
          {PARTIAL(BlockReduceSum), kSum, kBlock},
          {PARTIAL(BlockReduceMax), kMax, kBlock},
          {PARTIAL(BlockReduceMin), kMin, kBlock},
          {PARTIAL(PairReduceSum), kSum, kPair},
      });
}

TEST(Reductions, Float) { CheckReductions<float>(); }
TEST(Reductions, Half) { CheckReductions<half>(); }

TEST(Reductions, AddPairwiseInTheElementType) {
  // Exactly it is 2053, and from the left 2048. In pairs, only the first 1 is lost.
  Slots before = {Slot(kOf<half>, 1), Slot(kOf<half>, 2)};
  const Real values[] = {2048, 1, 1, 1, 1, 1};
  for (int i = 0; i < 6; ++i) before[1].Set(i, values[i]);
  const Slots after = RunOn(before, [] { ReduceSum(At<half>(0), At<half>(1), At<half>(2), 6); });
  EXPECT_EQ(after[0][0], 2052);
}

TEST(Reductions, MayShareOneBuffer) {
  const Slots before = {Slot(kOf<float>, 1, -40, 40, 1)};
  Real sum = 0;
  for (int i = 0; i < 512; ++i) sum += before[0][i];
  float results[2] = {};
  RunOn(before, [&] {
    const auto x = At<float>(1);
    DataCopy(x, At<float>(0), 512);
    ReduceSum(x, x, x, 512);
    results[0] = x.GetValue(0);
    DataCopy(x, At<float>(0), 512);
    BlockReduceSum(x, x, 8, 64, 1, 1, 8);
    WholeReduceSum(x, x, 64, 1, 1, 1, 8);
    results[1] = x.GetValue(0);
  });
  EXPECT_EQ(results[0], sum);
  EXPECT_EQ(results[1], sum);
}

TEST(Reductions, ExtremesOfInfinitiesAndNan) {
  Slots before = {Slot(kOf<float>, 1), Slot(kOf<float>, 2, 0, 9)};
  for (int i = 0; i < 8; ++i) before[1].Set(i, -INFINITY);
  before[1].Set(70, NAN);
  Slots expected = before;
  expected[0].Set(0, -INFINITY);
  expected[0].SetBits(1, 0);
  expected[0].Set(2, NAN);
  expected[0].SetBits(3, 70);
  const auto body = [] {
    ReduceMax(At<float>(0), At<float>(1), At<float>(2), 8, true);
    ReduceMin(At<float>(0)[2], At<float>(1), At<float>(2), 200, true);
  };
  ExpectSlots(RunOn(before, body), expected);
}

template <class T>
void CheckRowSums(int rows, int pitch, int length) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3, -9, 9, 1)};
  Slots expected = before;
  for (int row = 0; row < rows; ++row) {
    Real sum = 0;
    for (int i = 0; i < length; ++i) sum += before[2][row * pitch + i];
    expected[0].Set(row, sum);
    expected[1].Set(row, sum);
  }
  const auto body = [&] {
    Sum(At<T>(0), At<T>(2), {rows, pitch, length});
    Sum(At<T>(1), At<T>(2), At<uint8_t>(3), SumParams{rows, pitch, length});
  };
  ExpectSlots(RunOn(before, body), expected);
}

TEST(Reductions, SumOfRows) {
  CheckRowSums<float>(5, 136, 131);
  CheckRowSums<float>(1, 8, 1);
  CheckRowSums<half>(19, 32, 17);
}

}  // namespace
}  // namespace foothill::testing::instructions
