// DataCopy, DataCopyPad and Fill.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr int kSkew = 6;  // In elements. Global addresses need no alignment.

/// In bytes, from start to start.
struct Shape {
  int rows;
  int length;
  int src_pitch;
  int dst_pitch;
};

Bytes Copied(Bytes to, int to_offset, const Bytes& from, int from_offset, Shape shape) {
  for (int row = 0; row < shape.rows; ++row) {
    for (int i = 0; i < shape.length; ++i) {
      to.at(to_offset + row * shape.dst_pitch + i) =
          from.at(from_offset + row * shape.src_pitch + i);
    }
  }
  return to;
}

template <class T>
GlobalTensor<T> Skewed(const Gm<uint8_t>& memory) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(memory.data()));
  return tensor[kSkew];
}

/// Loads into slot 0, copies from slot 1 to slot 2, and stores from slot 1.
template <class T, class Copy>
void CheckAllWays(Shape shape, Copy copy, const char* warning = nullptr) {
  const Slots before = {Slot(kOf<uint8_t>, 1), Slot(kOf<uint8_t>, 2), Slot(kOf<uint8_t>, 3)};
  const Bytes global = Slot(kOf<uint8_t>, 4).bytes;
  const Gm<uint8_t> in(global);
  const Gm<uint8_t> out(global);
  const int skew = kSkew * kOf<T>.bits / 8;
  Slots expected = before;
  expected[0].bytes = Copied(before[0].bytes, 0, global, skew, shape);
  expected[2].bytes = Copied(before[2].bytes, 0, before[1].bytes, 0, shape);
  const auto body = [&] {
    copy(At<T>(0), Skewed<T>(in));
    copy(At<T>(2), At<T>(1));
    copy(Skewed<T>(out), At<T>(1));
  };
  ExpectSlots(RunOn(before, body, warning), expected);
  EXPECT_TRUE(out.values() == Copied(global, skew, before[1].bytes, 0, shape));
}

#define COPY(...) [](const auto& dst, const auto& src) { DataCopy(dst, src, __VA_ARGS__); }

TEST(DataCopy, CountsElements) {
  CheckAllWays<float>({1, 96, 0, 0}, COPY(24));
  CheckAllWays<bfloat16_t>({1, 2080, 0, 0}, COPY(uint32_t{1040}));
  CheckAllWays<int8_t>({1, 32, 0, 0}, COPY(32));
  CheckAllWays<int64_t>({1, 96, 0, 0}, COPY(12));
  CheckAllWays<int4b_t>({1, 64, 0, 0}, COPY(128));
  CheckAllWays<float>({0, 0, 0, 0}, COPY(0));
}

TEST(DataCopy, DropsWhatIsNoWholeBlock) {
  CheckAllWays<float>({1, 64, 0, 0}, COPY(23), "warning[unaligned]");
}

TEST(DataCopy, CountsBlocksAndGaps) {
  CheckAllWays<half>({5, 64, 96, 160}, COPY({5, 2, 1, 3}));
  CheckAllWays<float>({3, 128, 128, 128}, COPY(DataCopyParams{size_t{3}, 4U, 0, int64_t{0}}));
  CheckAllWays<float>({0, 0, 0, 0}, COPY({0, 2, 1, 3}));
  CheckAllWays<int8_t>({1, 224, 0, 0}, [](const auto& dst, const auto& src) {
    DataCopyParams params;
    params.blockLen = 7;
    DataCopy(dst, src, params);
  });
}

struct Padded {
  int rows;
  int length;      // Bytes.
  int global_gap;  // Bytes.
  int local_gap;   // Blocks.
  int left = 0;    // Elements.
  int right = 0;
};

constexpr Padded kPadded[] = {
    {1, 4, 0, 0},        {1, 100, 0, 0},      {1, 64, 0, 0},       {4, 20, 0, 0},
    {3, 44, 12, 2},      {3, 64, 4, 1},       {0, 8, 0, 0},        {1, 12, 0, 0, 0, 3},
    {3, 28, 8, 0, 2, 1}, {2, 32, 4, 3, 4, 4}, {2, 20, 0, 1, 1, 0},
};

int WholeBlocks(int bytes) { return (bytes + 31) / 32 * 32; }

/// The rest of each row's last block has no value, so `load` is followed by filling it in.
void CheckLoad(Element element, void (*load)(const Gm<uint8_t>&, const Padded&)) {
  const int size = element.bits / 8;
  const Slot global(element, 4);
  const Gm<uint8_t> in(global.bytes);
  for (const Padded& p : kPadded) {
    SCOPED_TRACE(NameOf(element) + ", case " + std::to_string(&p - kPadded));
    const int used = (p.left + p.right) * size + p.length;
    const int pitch = WholeBlocks(used) + 32 * p.local_gap;
    const Slots before = {Slot(element, 1)};
    Slots expected = before;
    for (int row = 0; row < p.rows; ++row) {
      std::fill_n(&expected[0].bytes[row * pitch], WholeBlocks(used), 0);
      for (int i = 0; i < used / size; ++i) expected[0].Set(row * pitch / size + i, -3);
    }
    expected[0].bytes = Copied(expected[0].bytes, p.left * size, global.bytes, kSkew * size,
                               {p.rows, p.length, p.length + p.global_gap, pitch});
    const auto body = [&] {
      load(in, p);
      for (int row = 0; row < p.rows; ++row) {
        for (int i = used; i < WholeBlocks(used); ++i) At<uint8_t>(0).SetValue(row * pitch + i, 0);
      }
    };
    ExpectSlots(RunOn(before, body), expected);
  }
}

template <class T>
void Load(const Gm<uint8_t>& in, const Padded& p) {
  DataCopyPad(At<T>(0), Skewed<T>(in), {p.rows, p.length, p.global_gap, p.local_gap, 0},
              {true, p.left, p.right, -3});
}

template <class T, uint64_t kBits>
void LoadShort(const Gm<uint8_t>& in, const Padded& p) {
  DataCopyPad(At<T>(0), Skewed<T>(in), {p.rows, p.length, p.global_gap, p.local_gap},
              {true, p.left, p.right, kBits});
}

TEST(DataCopyPad, LoadsAndPads) {
  CheckLoad(kOf<float>, Load<float>);
  CheckLoad(kOf<half>, Load<half>);
  CheckLoad(kOf<bfloat16_t>, Load<bfloat16_t>);
  CheckLoad(kOf<int8_t>, Load<int8_t>);
  CheckLoad(kOf<int32_t>, Load<int32_t>);
  CheckLoad(kOf<float>, LoadShort<float, 0xc0400000>);
  CheckLoad(kOf<int16_t>, LoadShort<int16_t, 0xfffd>);
}

TEST(DataCopyPad, StoresExactBytes) {
  const Slots before = {Slot(kOf<uint8_t>, 1)};
  const Bytes global = Slot(kOf<uint8_t>, 4).bytes;
  for (Padded p : kPadded) {
    p.length -= p.left;  // Odd lengths too.
    const Gm<uint8_t> wide(global);
    const Gm<uint8_t> narrow(global);
    RunOn(before, [&] {
      DataCopyPad(Skewed<half>(wide), At<half>(0),
                  {p.rows, p.length, p.local_gap, p.global_gap, 0});
      DataCopyPad(Skewed<half>(narrow), At<half>(0), {p.rows, p.length, p.local_gap, p.global_gap});
    });
    const Bytes expected = Copied(
        global, 2 * kSkew, before[0].bytes, 0,
        {p.rows, p.length, WholeBlocks(p.length) + 32 * p.local_gap, p.length + p.global_gap});
    EXPECT_TRUE(wide.values() == expected) << p.rows << " rows of " << p.length;
    EXPECT_TRUE(narrow.values() == expected) << p.rows << " rows of " << p.length;
  }
}

TEST(DataCopyPad, TakesLongRowsEmptyBracesAndNamedFields) {
  constexpr int kCount = 9001;  // Its bytes do not fit in 16 bits.
  std::vector<int64_t> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = int64_t{i} << 33 | i;
  const Gm<int64_t> in(values);
  const Gm<int64_t> out(kCount + 7);
  LaunchCleanly(1, [&] {
    const LocalTensor<int64_t> local(TPosition::VECIN, 0, 10000);
    DataCopyExtParams params;
    params.blockLen = kCount * 8;
    DataCopyPad(local, in.tensor(), params, {});
    DataCopyPad(local[9004], in.tensor(), {1, 8, 0, 0}, {});
    DataCopyPadExtParams<int64_t> pad;
    pad.isPad = true;
    pad.leftPadding = 1;
    pad.rightPadding = 2;
    pad.paddingValue = -(int64_t{1} << 40);
    DataCopyPad(local[9008], in.tensor()[2], DataCopyExtParams{1, 8, 0, 0, 0}, pad);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(out.tensor(), local, params);
    DataCopyPad(out.tensor()[kCount], local[9004], {1, 8, 0, 0});
    DataCopyPad(out.tensor()[kCount + 1], local[9008], {1, 32, 0, 0});
    DataCopyPad(out.tensor()[kCount + 5], local, {1, 16, 0, 0});
  });
  const int64_t pad = -(int64_t{1} << 40);
  values.insert(values.end(), {0, pad, values[2], pad, pad, 0, values[1]});
  EXPECT_TRUE(out.values() == values);
}

template <class T>
void CheckFill(int count) {
  const Gm<T> out(3 * count + 4, T(1));
  LaunchCleanly(1, [&] {
    Fill(out.tensor()[1], count, 7);
    InitGlobalMemory(out.tensor()[count + 2], count, T(8));
    InitOutput<T>(out.tensor()[2 * count + 3], count);
  });
  std::vector<T> expected(1, T(1));
  for (const int value : {7, 8, 0}) {
    expected.insert(expected.end(), count, T(value));
    expected.push_back(T(1));
  }
  EXPECT_TRUE(out.values() == expected) << count;
}

TEST(Fill, WritesExactlyTheCount) {
  CheckFill<float>(0);
  CheckFill<float>(70001);  // More than the Unified Buffer holds.
  CheckFill<half>(13);
  CheckFill<int16_t>(1);
  CheckFill<uint32_t>(64);
}

}  // namespace
}  // namespace foothill::testing::instructions
