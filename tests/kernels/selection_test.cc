// Compare, Select and GatherMask.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kScalar = 1;

bool Holds(CMPMODE mode, Real a, Real b) {
  if (mode == CMPMODE::LT) return a < b;
  if (mode == CMPMODE::GT) return a > b;
  if (mode == CMPMODE::LE) return a <= b;
  if (mode == CMPMODE::GE) return a >= b;
  return (a == b) == (mode == CMPMODE::EQ);
}

template <class T>
void CallCompare(const Form& form, CMPMODE mode) {
  const auto bits = At<uint8_t>(0);
  const auto more = At<uint16_t>(1);
  const auto a = At<T>(2);
  const auto b = At<T>(3);
  if (form.counted()) {
    Compare(bits, a, b, mode, form.count);
    CompareScalar(more, a, kScalar, mode, form.count);
  } else if (form.sets_mask()) {
    Compare(bits, a, b, mode, form.Mask(), form.repeats, form.Binary());
    CompareScalar(more, a, kScalar, mode, form.Mask(), form.repeats, form.Unary());
  } else {
    Compare<T, uint8_t, false>(bits, a, b, mode, form.Mask(), form.repeats, form.Binary());
    CompareScalar<T, uint16_t, false>(more, a, kScalar, mode, form.Mask(), form.repeats,
                                      form.Unary());
  }
}

void CheckCompare(Element element, void (*call)(const Form&, CMPMODE), CMPMODE mode) {
  Slots before = {Slot(kBit, 1), Slot(kBit, 2), Slot(element, 3), Slot(element, 4)};
  const Slot few(element, 5, -2, 2, 1);
  for (int i = 0; i < few.size(); i += 3) {
    before[2].Set(i, few[i]);
    before[3].Set(i, few[i / 3]);
  }
  for (Form form : Forms(element.per_repeat())) {
    SCOPED_TRACE(NameOf(element) + ", " + form.name + ", " + "<>=lg!"[static_cast<int>(mode)]);
    if (form.counted()) form.count = (form.count + 127) / 128 * 128;
    Slots expected = before;
    for (const Form::Lane lane : form.Lanes()) {
      const Real a = before[2][form.IndexOf(1, element, lane)];
      expected[0].SetBits(lane.serial, Holds(mode, a, before[3][form.IndexOf(2, element, lane)]));
      expected[1].SetBits(lane.serial, Holds(mode, a, kScalar));
    }
    OnEachTarget([&] { ExpectSlots(RunOn(before, [&] { call(form, mode); }), expected); });
  }
}

TEST(Selection, Compare) {
  using enum CMPMODE;
  for (const CMPMODE mode : {LT, GT, EQ, LE, GE, NE}) {
    CheckCompare(kOf<float>, CallCompare<float>, mode);
    CheckCompare(kOf<half>, CallCompare<half>, mode);
  }
  CheckCompare(kOf<int32_t>, CallCompare<int32_t>, EQ);
}

template <class T, class Second>
void CallSelect(const Form& form, SELMODE mode, int first, Second b) {
  const auto dst = At<T>(0);
  const auto bits = At<uint8_t>(3);
  const auto a = At<T>(first);
  if (form.counted()) return Select(dst, bits, a, b, mode, form.count);
  const model::Mask mask = form.Mask();
  if (form.sets_mask()) return Select(dst, bits, a, b, mode, mask, form.repeats, form.Binary());
  Select<T, uint8_t, false>(dst, bits, a, b, mode, mask, form.repeats, form.Binary());
}

template <class T>
void CheckSelect(SELMODE mode, int first) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3), Slot(kBit, 4)};
  const bool scalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  for (Form form : Forms(kOf<T>.per_repeat())) {
    SCOPED_TRACE(form.name + (", mode " + std::to_string(static_cast<int>(mode))));
    if (first == 0) form.strides[1] = form.strides[0];
    Slots expected = before;
    for (const Form::Lane lane : form.Lanes()) {
      const bool bit = before[3][mode == SELMODE::VSEL_CMPMASK_SPR ? lane.lane : lane.serial] != 0;
      const Real b = scalar ? kScalar : before[2][form.IndexOf(2, kOf<T>, lane)];
      expected[0].Set(form.IndexOf(0, kOf<T>, lane),
                      bit ? expected[first][form.IndexOf(1, kOf<T>, lane)] : b);
    }
    const auto body = [&] {
      if (scalar) return CallSelect<T>(form, mode, first, kScalar);
      CallSelect<T>(form, mode, first, At<T>(2));
    };
    ExpectSlots(RunOn(before, body), expected);
  }
}

TEST(Selection, Select) {
  using enum SELMODE;
  for (const SELMODE mode : {VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE}) {
    for (const int first : {1, 0}) {
      CheckSelect<float>(mode, first);
      CheckSelect<half>(mode, first);
    }
  }
}

struct Packing {
  bool counted;
  int mask;
  int block_stride;
  int repeats;
  int repeat_stride;
  int pattern_stride;
  int source = 1;
};

/// Pattern 0 stands for the bits in slot 2.
using Pack = uint64_t (*)(const Packing& packing, int pattern);

template <class T, class Word>
uint64_t CallGatherMask(const Packing& p, int pattern) {
  const GatherMaskParams params = {p.block_stride, p.repeats, p.repeat_stride, p.pattern_stride};
  uint64_t kept = 12345;
  if (pattern == 0) {
    GatherMask(At<T>(0), At<T>(p.source), At<Word>(2), p.counted, p.mask, params, kept);
  } else {
    GatherMask(At<T>(0), At<T>(p.source), pattern, p.counted, p.mask, params, kept);
  }
  return kept;
}

void CheckGatherMask(Element element, Pack pack) {
  constexpr const char* kPatterns[] = {"", "1010", "0101", "1000", "0100", "0010", "0001", "1111"};
  constexpr Packing kPackings[] = {
      {false, 0, 1, 3, 8, 0},    {false, 5, 2, 2, 17, 1},    {false, 0, 1, 0, 8, 0},
      {true, 301, 1, 1, 0, 0},   {true, 21, 1, 4, 3, 2},     {true, 150, 2, 2, 40, 1},
      {false, 0, 1, 4, 8, 1, 0}, {true, 301, 1, 1, 8, 8, 0},
  };
  const Slots before = {Slot(element, 1), Slot(element, 2), Slot(kBit, 3)};
  const int width = element.per_block();
  for (const Packing& p : kPackings) {
    for (int pattern = 0; pattern <= 7; ++pattern) {
      SCOPED_TRACE(::testing::Message() << "packing " << &p - kPackings << ", pattern " << pattern);
      Slots expected = before;
      uint64_t count = 0;
      for (int repeat = 0; repeat < p.repeats; ++repeat) {
        for (int lane = 0; lane < (p.counted ? p.mask : element.per_repeat()); ++lane) {
          const bool chosen = pattern == 0 ? before[2][repeat * p.pattern_stride * 256 + lane] != 0
                                           : kPatterns[pattern][lane % 4] == '1';
          if (!chosen) continue;
          const int block = repeat * p.repeat_stride + lane / width * p.block_stride;
          expected[0].SetBits(count++, before[p.source].Bits(block * width + lane % width));
        }
      }
      uint64_t kept = 0;
      ExpectSlots(RunOn(before, [&] { kept = pack(p, pattern); }), expected);
      EXPECT_EQ(kept, count);
    }
  }
}

TEST(Selection, GatherMask) {
  CheckGatherMask(kOf<float>, CallGatherMask<float, uint32_t>);
  CheckGatherMask(kOf<int32_t>, CallGatherMask<int32_t, uint32_t>);
  CheckGatherMask(kOf<half>, CallGatherMask<half, uint16_t>);
  CheckGatherMask(kOf<uint16_t>, CallGatherMask<uint16_t, uint16_t>);
}

}  // namespace
}  // namespace foothill::testing::instructions
