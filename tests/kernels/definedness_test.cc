// Garbage must follow the data through each kind of instruction: no further, and no less far.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kGood = 40;

// The slots. Those before kPartial are written whole, with 1.0F.
constexpr int kResult = 0;
constexpr int kOnes = 1;
constexpr int kSpare = 2;
constexpr int kPartial = 3;  // kGood floats, and then garbage.
constexpr int kGarbage = 4;

struct DefinednessCase {
  const char* name;
  int good_bytes;  // Of the result. The byte after them must be undefined.
  void (*body)();
};

Outcome Store(const DefinednessCase& test, int bytes) {
  const Gm<uint8_t> out(bytes);
  return Launch(1, [&] {
    for (const int slot : {kResult, kOnes, kSpare}) Duplicate(At<float>(slot), 1, 1024);
    Duplicate(At<float>(kPartial), 1, kGood);
    PipeBarrier<PIPE_ALL>();
    test.body();
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(out.tensor(), At<uint8_t>(kResult), {1, bytes, 0, 0});
  });
}

void Check(std::initializer_list<DefinednessCase> cases) {
  for (const DefinednessCase& test : cases) {
    SCOPED_TRACE(test.name);
    EXPECT_EQ(Store(test, test.good_bytes).reports, "");
    EXPECT_THAT(Store(test, test.good_bytes + 1).reports,
                ::testing::HasSubstr("error[uninitialized]"));
  }
}

LocalTensor<float> F(int slot) { return At<float>(slot); }
LocalTensor<uint8_t> Bits(int slot) { return At<uint8_t>(slot); }
LocalTensor<uint32_t> Words(int slot) { return At<uint32_t>(slot); }

#define CASE(good_bytes, ...)                     \
  DefinednessCase {                               \
#__VA_ARGS__, good_bytes, [] { __VA_ARGS__; } \
  }

TEST(Definedness, FollowsLanes) {
  Check({
    CASE(160, Add(F(kResult), F(kOnes), F(kPartial), 64)),
        CASE(160, Muls(F(kResult), F(kPartial), 0, 64)),
        CASE(160, Sin(F(kResult), F(kPartial), 64)),
        CASE(160, DataCopy(F(kResult), F(kPartial), 64)),
        CASE(160, Copy(F(kResult), F(kPartial), 64, 1, {})),
        CASE(96, Abs(F(kResult), F(kPartial), 64, 1, {1, 2, 8, 8})),
        CASE(256, Abs(F(kResult), F(kPartial), 64, 2, {1, 0, 8, 5})),
        CASE(416, Abs(F(kResult), F(kPartial), 64, 2, {1, 1, 8, 0}); Duplicate(F(kResult), 0, 64)),
        CASE(160, Axpy(F(kPartial), F(kOnes), 2, 64); DataCopy(F(kResult), F(kPartial), 64)),
        CASE(12, Abs(F(kResult), F(kGarbage), 64); CreateVecIndex(F(kResult), 0, 3)),
        CASE(80, Cast(At<half>(kResult), F(kPartial), RoundMode::CAST_NONE, 64)),
        CASE(320, Cast(At<int64_t>(kResult), F(kPartial), RoundMode::CAST_RINT, 64)),
        CASE(40, Cast(At<int4b_t>(kResult), At<half>(kPartial), RoundMode::CAST_NONE, 128)),
        CASE(0, Sin(F(kSpare), F(kOnes), Bits(kResult), 64)),
  });
}

TEST(Definedness, FollowsChoices) {
  using enum SELMODE;
  static uint64_t kept = 0;
  Check({
    CASE(5, CompareScalar(Bits(kResult), F(kPartial), 0, CMPMODE::GT, 64)),
        CASE(160, Compare(Bits(kSpare), F(kPartial), F(kOnes), CMPMODE::EQ, 64);
             Select(F(kResult), Bits(kSpare), F(kOnes), 0, VSEL_TENSOR_SCALAR_MODE, 64)),
        // Of 1.0F, the lowest bit that is set is bit 23.
        CASE(92, Select(F(kResult), Bits(kOnes), F(kGarbage), 0, VSEL_TENSOR_SCALAR_MODE, 64)),
        CASE(160, Select(F(kResult), Bits(kOnes), F(kOnes), F(kPartial), VSEL_CMPMASK_SPR, 64)),
        CASE(80, GatherMask(F(kResult), F(kPartial), 1, false, 0, {1, 1, 8, 0}, kept)),
        CASE(28, GatherMask(F(kResult), F(kPartial), Words(kOnes), true, 64, {1, 1, 8, 0}, kept)),
        CASE(0, GatherMask(F(kResult), F(kOnes), Words(kGarbage), false, 0, {1, 1, 8, 0}, kept)),
        // The second repeat has its own pattern, which was never written.
        CASE(56, GatherMask(F(kResult), F(kOnes), Words(kPartial), false, 0, {1, 2, 8, 5}, kept)),
  });
}

TEST(Definedness, FollowsMoves) {
  static constexpr uint32_t kWide[] = {64, 3};
  static constexpr uint32_t kColumn[] = {64, 1};
  Check({
    CASE(56, Arange(At<int32_t>(kSpare), 0, 12, 20);
         Gather(F(kResult), F(kPartial), Words(kSpare), 0, 20)),
        CASE(1280, Brcb(F(kResult), F(kPartial), 6, {})),
        CASE(480, Broadcast<float, 2, 1>(F(kResult), F(kPartial), kWide, kColumn)),
        CASE(10, Transpose(At<half>(kResult), At<half>(kPartial))),
        CASE(164, Pad(F(kResult), F(kPartial), {1, 7, 0}, {2, 32, 24})),
        CASE(80, UnPad(F(kResult), F(kPartial), {0, 4}, {8, 8})),
  });
}

TEST(Definedness, FollowsReductions) {
  Check({
    CASE(4, ReduceSum(F(kResult), F(kPartial), F(kGarbage), kGood);
         ReduceSum(F(kResult)[1], F(kPartial), F(kGarbage), kGood + 1)),
        CASE(8, ReduceMax(F(kResult), F(kPartial), F(kGarbage), kGood, true);
             ReduceMin(F(kResult)[2], F(kPartial), F(kGarbage), kGood + 1, true)),
        CASE(0, ReduceSum(F(kSpare), F(kOnes), F(kResult), 512)),
        CASE(8, WholeReduceSum(F(kResult), F(kPartial), 16, 4, 1, 1, 2)),
        CASE(20, BlockReduceMax(F(kResult), F(kPartial), 1, 64, 1, 1, 8)),
        CASE(80, PairReduceSum(F(kResult), F(kPartial), 1, 64, 1, 1, 8)),
        CASE(12, Sum(F(kResult), F(kPartial), {4, 16, 8})),
        CASE(160, CumSum(F(kResult), F(kSpare), F(kPartial), {2, 32})),
        CASE(32, CumSum(F(kSpare), F(kResult), F(kPartial), {2, 32})),
  });
}

TEST(Definedness, FollowsRecords) {
  static constexpr uint16_t kLengths[] = {32, 32, 0, 0};
  Check({
    CASE(256, Sort32(F(kResult), F(kPartial), Words(kOnes), 2)),
        CASE(8 * kGood + 4, Sort32(F(kResult), F(kOnes), Words(kPartial), 2)),
        CASE(8 * kGood + 4, Sort32(F(kSpare), F(kOnes), Words(kPartial), 2);
             MrgSort(F(kResult), {F(kSpare), F(kSpare)[64], {}, {}}, {kLengths, false, 3, 1})),
        CASE(80, Extract(F(kResult), Words(kSpare), F(kPartial), 1)),
        CASE(80, Extract(F(kSpare), Words(kResult), F(kPartial), 1)),
  });
}

TEST(Definedness, EndsWithAPaddedRow) {
  static const Gm<float>* in = nullptr;
  const Gm<float> memory(8, 1);
  in = &memory;
  Check({
      CASE(12, DataCopyPad(F(kResult), in->tensor(), {1, 12, 0, 0, 0}, {})),
      CASE(12, DataCopyPad(F(kResult), in->tensor(), {1, 12, 0, 0, 0}, {false, 0, 5, 0})),
      CASE(24, DataCopyPad(F(kResult), in->tensor(), {1, 12, 0, 0, 0}, {true, 1, 2, 0})),
      CASE(0, DataCopyPad(F(kResult), in->tensor(), {1, 12, 0, 0, 0}, {false, 1, 0, 0})),
  });
  in = nullptr;
}

}  // namespace
}  // namespace foothill::testing::instructions
