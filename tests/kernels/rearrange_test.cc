// Gather, Brcb, Broadcast, Transpose, Pad and UnPad.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kFilling = -7;

/// Element i of slot 0 must come from `source_of(i)` of slot `from`, or be kFilling for -1.
void CheckMove(Element element, int count, const std::function<int(int)>& source_of,
               const std::function<void()>& body, int from = 1) {
  const Slots before = {Slot(element, 1), Slot(element, 2)};
  Slots expected = before;
  for (int i = 0; i < count; ++i) {
    expected[0].Set(i, source_of(i) < 0 ? kFilling : before[from][source_of(i)]);
  }
  ExpectSlots(RunOn(before, body), expected);
}

template <class T>
void CheckGather() {
  constexpr int kBase = 36;
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2),
                        Slot(kOf<uint32_t>, 3, 0, 4000, sizeof(T))};
  for (Form form : Forms(kOf<T>.per_repeat())) {
    SCOPED_TRACE(form.name);
    form.strides[0].block = 1;
    Slots expected = before;
    for (const Form::Lane lane : form.Lanes()) {
      expected[0].SetBits(form.IndexOf(0, kOf<T>, lane),
                          before[1].Bits((kBase + before[2].Bits(lane.serial)) / sizeof(T)));
    }
    const auto body = [&] {
      const auto dst = At<T>(0);
      const auto src = At<T>(1);
      const auto offsets = At<uint32_t>(2);
      const int stride = form.strides[0].repeat;
      if (form.counted()) return Gather(dst, src, offsets, kBase, form.count);
      const model::Mask mask = form.Mask();
      if (form.sets_mask()) return Gather(dst, src, offsets, kBase, mask, form.repeats, stride);
      Gather<T, false>(dst, src, offsets, kBase, mask, form.repeats, stride);
    };
    OnEachTarget([&] { ExpectSlots(RunOn(before, body), expected); });
  }
}

TEST(Rearrange, Gather) {
  CheckGather<float>();
  CheckGather<half>();
  CheckGather<int16_t>();
  CheckGather<uint32_t>();
}

TEST(Rearrange, GatherMayReplaceItsOffsets) {
  const Slots before = {Slot(kOf<uint32_t>, 1, 0, 4000, 4), Slot(kOf<uint32_t>, 2)};
  Slots expected = before;
  for (int i = 0; i < 99; ++i) expected[0].Set(i, before[1][before[0].Bits(i) / 4]);
  const auto body = [] { Gather(At<uint32_t>(0), At<uint32_t>(1), At<uint32_t>(0), 0, 99); };
  ExpectSlots(RunOn(before, body), expected);
}

template <class T>
void CheckBrcb(int repeats, BrcbRepeatParams params) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2)};
  const int width = kOf<T>.per_block();
  Slots expected = before;
  for (int i = 0; i < 8 * repeats; ++i) {
    const int block = i / 8 * params.dstRepStride + i % 8 * params.dstBlkStride;
    for (int j = 0; j < width; ++j) expected[0].SetBits(block * width + j, before[1].Bits(i));
  }
  ExpectSlots(RunOn(before, [&] { Brcb(At<T>(0), At<T>(1), repeats, params); }), expected);
}

TEST(Rearrange, Brcb) {
  CheckBrcb<float>(3, {1, 8});
  CheckBrcb<half>(3, {2, 19});
  CheckBrcb<int32_t>(4, {4, 1});
  CheckBrcb<uint16_t>(0, {});
  CheckMove(
      kOf<float>, 128, [](int i) { return i / 8; },
      [] { Brcb(At<float>(0), At<float>(1), 2, {}); });
}

template <class T>
void CheckBroadcast() {
  const uint32_t full[] = {7, 32};
  const uint32_t ragged[] = {7, 13};
  const uint32_t row[] = {1, 32};
  const uint32_t column[] = {7, 1};
  CheckMove(
      kOf<T>, 7 * 32, [](int i) { return i % 32; },
      [&] { BroadCast<T, 2, 0>(At<T>(0), At<T>(1), full, row); });
  CheckMove(
      kOf<T>, 7 * 13, [](int i) { return i / 13; },
      [&] { Broadcast<T, 2, 1>(At<T>(0), At<T>(1), ragged, column, At<uint8_t>(2)); });
  CheckMove(
      kOf<T>, 7 * 13, [](int i) { return i; },
      [&] { Broadcast<T, 2, 1>(At<T>(0), At<T>(1), ragged, ragged); });
  CheckMove(
      kOf<T>, 7, [](int) { return 0; },
      [&] { BroadCast<T, 1, 0>(At<T>(0), At<T>(1), full, row, At<uint8_t>(2)); });
}

TEST(Rearrange, Broadcast) {
  CheckBroadcast<float>();
  CheckBroadcast<half>();
  CheckBroadcast<int8_t>();
}

TEST(Rearrange, Transpose) {
  const auto transposed = [](int i) { return i % 16 * 16 + i / 16; };
  CheckMove(kOf<half>, 256, transposed, [] { Transpose(At<half>(0), At<half>(1)); });
  CheckMove(
      kOf<int16_t>, 256, transposed, [] { Transpose(At<int16_t>(0), At<int16_t>(0)); }, 0);
}

template <class T>
void CheckPadding() {
  // 5 rows of 16 elements, of which 13 are data, become rows of 2 + 13 + 9.
  const auto padded = [](int i) {
    return i % 24 < 2 || i % 24 >= 15 ? -1 : i / 24 * 16 + i % 24 - 2;
  };
  const PadTiling tiling = {5, 16, 13};
  CheckMove(kOf<T>, 5 * 24, padded, [&] { Pad(At<T>(0), At<T>(1), {2, 9, kFilling}, tiling); });
  CheckMove(kOf<T>, 5 * 24, padded, [&] {
    Pad(At<T>(0), At<T>(1), {2, 9, kFilling}, At<uint8_t>(2), tiling);
  });
  const auto cut = [](int i) { return i / 11 * 16 + i % 11 + 2; };
  CheckMove(kOf<T>, 5 * 11, cut, [] { UnPad(At<T>(0), At<T>(1), {2, 3}, {5, 16}); });
  CheckMove(kOf<T>, 5 * 11, cut, [] {
    UnPad(At<T>(0), At<T>(1), {2, 3}, At<uint8_t>(2), {5, 16});
  });
}

TEST(Rearrange, PadAndUnPad) {
  CheckPadding<float>();
  CheckPadding<half>();
  CheckPadding<int32_t>();
}

}  // namespace
}  // namespace foothill::testing::instructions
