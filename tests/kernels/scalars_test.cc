// What a kernel does on the scalar unit: the short floats, helpers, tiling data and printing.
#include "kernel_common.h"
#include "kernel_operator_intf.h"
#include "kernel_operator_list_tensor_intf.h"
#include "kernel_utils.h"
#include "kernels/operands.h"
#include "lib/matmul_intf.h"

#define GM_ADDR __gm__ uint8_t*  // A source file may say it again.

namespace foothill::testing::instructions {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

static_assert(ONE_BLK_SIZE == 32 && ONE_REPEAT_BYTE_SIZE == 256 && TOTAL_UB_SIZE == 196'608);
static_assert(ONE_REPEAT_FLOAT_SIZE == 64 && ONE_REPEAT_HALF_SIZE == 128 && B32_BYTE_SIZE == 4);
static_assert(B32_DATA_NUM_PER_BLOCK == 8 && B32_DATA_NUM_PER_REPEAT == 64);
static_assert(~FULL_MASK == 0 && MASK_PLACEHOLDER == 0 && AscendCUtils::GetBitSize(4) == 32);
static_assert(IsSameType<half, AscendC::half>::value && !IsSameType<half, bfloat16_t>::value);
static_assert(sizeof(half) == 2 && sizeof(bfloat16_t) == 2 && std::is_trivial_v<half>);
static_assert(__CCE_AICORE__ == 220 && QuePosition::LCM == TPosition::VECCALC);
#ifndef __DAV_C220_VEC__
#error "Kernels look for __DAV_C220_VEC__."
#endif

/// Every value widens exactly, and the doubles around each tie go to the right side of it.
template <class T>
void CheckShortFloat() {
  Slot slot(kOf<T>, 1);
  for (uint32_t bits = 0; bits <= UINT16_MAX; bits += bits % 128 < 3 ? 1 : 31) {
    slot.SetBits(0, bits);
    const Real exact = slot[0];
    T value;
    value.bits = bits;
    ASSERT_TRUE(std::isnan(exact) ? std::isnan(value) : exact == static_cast<float>(value)) << bits;
    if (!std::isfinite(exact)) continue;
    const auto tie = static_cast<double>(exact + std::copysign(Spacing(exact, kOf<T>), exact) / 2);
    for (const double x : {tie, std::nextafter(tie, 0.0), std::nextafter(tie, 2 * tie)}) {
      slot.Set(0, x);
      ASSERT_EQ(T(x).bits, slot.Bits(0)) << x;
      slot.Set(0, static_cast<float>(x));
      ASSERT_EQ(T(static_cast<float>(x)).bits, slot.Bits(0)) << x;
    }
  }
}

TEST(Scalars, ShortFloatsRoundOnce) {
  CheckShortFloat<half>();
  CheckShortFloat<bfloat16_t>();
  EXPECT_EQ(half(2049).bits, 0x6800);
  EXPECT_EQ(half(uint64_t{1} << 40).bits, 0x7c00);
  EXPECT_EQ(bfloat16_t((int64_t{257} << 54) + 1).bits, 0x5e81);
  EXPECT_EQ(half(bfloat16_t(-1.5)).bits, 0xbe00);
  EXPECT_EQ(ToBfloat16(1.01171875F).bits, 0x3f82);
  EXPECT_EQ(ToFloat(bfloat16_t(3)), 3);
}

TEST(Scalars, ShortFloatsDoArithmetic) {
  half x = 2048;
  x += 3;
  EXPECT_EQ(x, 2052);
  x -= half(4);
  x /= 4096;
  x *= -5;
  EXPECT_EQ(-x, 2.5F);
  EXPECT_EQ(static_cast<int32_t>(x), -2);
  EXPECT_EQ(abs(x) + x * x, 8.75F);
  EXPECT_EQ(sqrt(half(6.25)), 2.5F);
  EXPECT_TRUE(x < half(0) && x != bfloat16_t(2.5));
}

TEST(Scalars, MinAndMaxTakeMixedTypes) {
  EXPECT_EQ(min(3, int64_t{1} << 40), 3);
  EXPECT_EQ(max(uint16_t{3}, int64_t{1} << 40), int64_t{1} << 40);
  EXPECT_EQ(min(2.5F, 3), 2.5F);
  EXPECT_EQ(max(half(1), half(2)).bits, 0x4000);
  EXPECT_EQ(min(half(1), 0.1F), 0.1F);
  EXPECT_EQ(max(0, half(2.5)), 2.5F);
  EXPECT_EQ(max(bfloat16_t(1), half(2.5)), 2.5F);
  EXPECT_EQ(abs(-2.5F), 2.5F);
  EXPECT_EQ(abs(-(int64_t{1} << 40)), int64_t{1} << 40);
}

TEST(Scalars, RoundingUp) {
  for (int a = -20; a <= 20; ++a) {
    for (const int b : {-3, 1, 2, 7, 32}) {
      const auto quotient = static_cast<int>(std::ceil(static_cast<double>(a) / b));
      ASSERT_THAT((std::vector<int64_t>{DivCeil(a, b), Ceil(int64_t{a}, b), AlignUp(a, b) / b}),
                  ::testing::Each(quotient))
          << a << " / " << b;
    }
  }
  EXPECT_EQ(AlignUp(uint16_t{65535}, sizeof(float)), 65536);
  EXPECT_EQ(AlignUp((int64_t{1} << 40) + 1, 32U), (int64_t{1} << 40) + 32);
  EXPECT_EQ(DivCeil(UINT32_MAX, 2), 1U << 31);
  EXPECT_EQ(DivCeil(UINT64_MAX, UINT64_MAX - 1), 2U);
  EXPECT_EQ(DivCeil(5, int64_t{1} << 32), 1);
  EXPECT_EQ(DivCeil(5, UINT32_MAX), 1);
  EXPECT_EQ(Ceil(5U, (uint64_t{1} << 32) + 1), 1U);
  EXPECT_EQ(DivCeil(5, 0), 0);
}

TEST(Scalars, Bits) {
  EXPECT_EQ(ScalarGetSFFValue<1>(0b10100), 2);
  EXPECT_EQ(ScalarGetSFFValue<1>(uint64_t{1} << 63), 63);
  EXPECT_EQ(ScalarGetSFFValue<0>(0b10111), 3);
  EXPECT_EQ(ScalarGetSFFValue<0>(UINT64_MAX), -1);
  EXPECT_EQ(ScalarGetCountOfValue<1>(0b10111), 4);
  EXPECT_EQ(ScalarGetCountOfValue<0>(0b10111), 60);
  EXPECT_EQ(ScalarCountLeadingZero(0b10111), 59);
  EXPECT_EQ(ScalarCountLeadingZero(0), 64);
}

struct Tiling {
  uint8_t flag;
  int64_t total;
  float scales[2];
};

struct ShortTiling {
  uint8_t flag;
};

__global__ __aicore__ void ReadTiling(GM_ADDR out, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(Tiling);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 2", ShortTiling);
  if ASCEND_IS_AIC {
    return;
  }
  GlobalTensor<int64_t> results;
  results.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(out) + 8 * GetBlockIdx());
  if (likely(TILING_KEY_IS(10'000'000'001))) {
    GET_TILING_DATA(data, tiling);
    results.SetValue(0, data.total + static_cast<int64_t>(data.scales[GetBlockIdx()]));
  } else if (unlikely(TILING_KEY_IS(2))) {
    GET_TILING_DATA_WITH_STRUCT(ShortTiling, data, tiling);
    results.SetValue(0, data.flag * GetBlockNum() + GetSubBlockIdx() + GetTaskRation());
  }
}

TEST(Entry, TheKeyChoosesTheTiling) {
  const Gm<Tiling> tiling(1, Tiling{7, 1000, {1, 2}});
  const auto results = [&](uint64_t key) {
    const Gm<int64_t> out(16, -1);
    ICPU_SET_TILING_KEY(key);
    ICPU_RUN_KF(ReadTiling, 2, reinterpret_cast<uint8_t*>(out.data()),
                reinterpret_cast<uint8_t*>(tiling.data()));
    return std::vector{out.data()[0], out.data()[8]};
  };
  SetKernelMode(KernelMode::AIV_MODE);
  EXPECT_THAT(results(10'000'000'001), ElementsAre(1001, 1002));
  EXPECT_THAT(results(2), ElementsAre(15, 15));
  EXPECT_THAT(results(0), ElementsAre(-1, -1));
}

TEST(Entry, TheUserWorkspaceFollowsTheSystems) {
  const std::unique_ptr<uint8_t[]> workspace(new uint8_t[(16 << 20) + 32]);
  LaunchCleanly(1, [&] {
    SetSysWorkspace(workspace.get());
    EXPECT_EQ(GetSysWorkSpacePtr(), workspace.get());
    EXPECT_EQ(GetUserWorkspace(workspace.get()) - workspace.get(), 16 << 20);
    EXPECT_EQ(GetUserWorkspace(nullptr), nullptr);
  });
}

TEST(Debug, Prints) {
  const Gm<int64_t> global(std::vector<int64_t>{-1, int64_t{1} << 60});
  ::testing::internal::CaptureStdout();
  LaunchCleanly(1, [&] {
    printf("%d%% %s %.2f\n", 5, "of", half(1.5));
    PRINTF("%.1f\n", bfloat16_t(-2));
    AscendC::printf("plain\n");
    Arange(At<half>(0), 0, 0.5, 5);
    const uint32_t shape[] = {3, 2};
    DumpTensor(At<half>(0), 7, 5, ShapeInfo(2, shape));
    DumpTensor(global.tensor(), 8, 2);
    DumpTensor(global.tensor(), 9, 0);
    DumpAccChkPoint(At<half>(0), 10, 2, 3);
    DumpAccChkPoint(global.tensor(), 11, 1, 1);
  });
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "5% of 1.50\n-2.0\nplain\n"
            "DumpTensor desc=7 on core 0: 5 of half\n[0, 0.5]\n[1, 1.5]\n[2]\n"
            "DumpTensor desc=8 on core 0: 2 of int64_t\n[-1, 1152921504606846976]\n"
            "DumpTensor desc=9 on core 0: 0 of int64_t\n"
            "DumpTensor desc=10 on core 0: 3 of half\n[1, 1.5, 2]\n"
            "DumpTensor desc=11 on core 0: 1 of int64_t\n[1152921504606846976]\n");
}

TEST(Debug, AFailedAssertionStopsTheBlock) {
  int reached = 0;
  const Outcome outcome = Launch(1, [&] {
    ASSERT(GetBlockNum() != 0 && "no blocks");
    ASCENDC_ASSERT(reached == 0, { reached = 9; });
    reached = 1;
    ASSERT(GetBlockNum() == 2);
    reached = 2;
  });
  EXPECT_EQ(reached, 1);
  EXPECT_NE(outcome.status, ACL_SUCCESS);
  EXPECT_THAT(outcome.reports, HasSubstr("GetBlockNum() == 2 fails"));
  EXPECT_THAT(Launch(1, [] { Trap(); }).reports, HasSubstr("error[assertion]"));
}

TEST(Debug, TheClockFollowsTheEstimate) {
  int64_t ticks = 0;
  const Outcome outcome = LaunchCleanly(1, [&] {
    for (int i = 0; i < 1000; ++i) Duplicate(At<float>(0), 1, 1024);
    PipeBarrier<PIPE_ALL>();
    ticks = GetSystemCycle();
  });
  EXPECT_GT(ticks, 100);
  EXPECT_NEAR(static_cast<double>(ticks), 50 * outcome.stats.estimatedMicroseconds, 1.5);
  LaunchCleanly(1, [&] {
    for (int i = 0; i < 1000 && (ticks = GetSystemCycle()) != 10;) ++i;
  });
  EXPECT_EQ(ticks, 10);
}

TEST(Debug, AnAssertionMayHaveAMessage) {
  int reached = 0;
  const Outcome outcome = Launch(1, [&] {
    ascendc_assert(reached == 0);
    ascendc_assert(reached == 0, "is not worked out: %d", reached = 9);
    ++reached;
    ascendc_assert(reached > 1, "%d of %.1f\n", reached, half(2.5));
    ++reached;
  });
  EXPECT_EQ(reached, 1);
  EXPECT_THAT(outcome.reports, HasSubstr("error[assertion]: reached > 1 fails: 1 of 2.5\n  "));
  EXPECT_THAT(Launch(1, [&] { ascendc_assert(reached < 0); }).reports,
              HasSubstr("reached < 0 fails\n"));
}

}  // namespace
}  // namespace foothill::testing::instructions
