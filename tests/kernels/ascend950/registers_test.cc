// The Ascend 950's registers, against loops over their lanes.
#include <cmath>

#include "kernels/mistakes.h"

namespace foothill::testing::registers {
namespace {

using namespace AscendC;
using namespace AscendC::MicroAPI;
using ::testing::ElementsAre;
using Formula = std::function<double(int lane)>;
using Registers = Mistakes;

template <class T = float>
T* Room() {
  return LocalTensor<T>(TPosition::VECCALC, 0, 1024 / sizeof(T)).GetPhyAddr();
}

template <class T = float>
T* Holding(const Formula& value) {
  T* memory = Room<T>();
  for (int i = 0; i < static_cast<int>(1024 / sizeof(T)); ++i) memory[i] = static_cast<T>(value(i));
  return memory;
}

template <class T = float>
RegTensor<T> Of(const Formula& value) {
  RegTensor<T> lanes;
  DataCopy(lanes, Holding<T>(value));
  return lanes;
}

template <class T>
void ExpectElements(const T* elements, int count, const Formula& expected, model::Site site) {
  for (int i = 0; i < count; ++i) {
    ASSERT_FLOAT_EQ(static_cast<float>(elements[i]), expected(i))
        << "element " << i << ", line " << site.line;
  }
}

template <class T>
void ExpectLanes(const RegTensor<T>& lanes, const Formula& expected, FOOTHILL_SITE) {
  StoreAlign(Room<T>(), lanes, CreateMask<T>());
  ExpectElements(Room<T>(), GetVecLen() / sizeof(T), expected, site);
}

MaskReg First(uint32_t count) { return UpdateMask<float>(count); }
double Lane(int i) { return i; }

TEST_F(Registers, ALoopCoversARaggedLength) {
  RunCleanly(1, [&] {
    const Floats tensor(TPosition::VECCALC, 0, kLength);
    DataCopy(tensor, x, kLength);
    Order(PIPE_MTE2, PIPE_V);
    __local_mem__ float* from = tensor.GetPhyAddr();
    __local_mem__ float* to = from;
    uint32_t count = 150;
    __VEC_SCOPE__ {
      Reg::RegTensor<float> lanes;
      while (count > 0) {
        const MaskReg mask = UpdateMask<float>(count);
        DataCopy<float, PostLiteral::POST_MODE_UPDATE>(lanes, from, kLanes);
        Muls(lanes, lanes, -2, mask);
        DataCopy<float, PostLiteral::POST_MODE_UPDATE>(to, lanes, kLanes, mask);
      }
    }
    Order(PIPE_V, PIPE_MTE3);
    DataCopy(y, tensor, kLength);
  });
  for (int i = 0; i < kLength; ++i) EXPECT_EQ(Results(kLength)[i], i < 150 ? -2 * i : i);
}

void InAScopeOfItsOwn() {
  __VEC_SCOPE__ { First(7); }
}

TEST_F(Registers, ACountIsUsedUpOnlyWithinItsScope) {
  RunCleanly(1, [] {
    uint32_t count = 100;
    for (int round = 0; round < 2; ++round) {
      __VEC_SCOPE__ {
        RegTensor<float> r;
        UpdateMask<float>(count);
        InAScopeOfItsOwn();
        EXPECT_EQ(count, 36);
        Duplicate(r, 1, UpdateMask<float>(count));
        ExpectLanes(r, [](int i) { return i < 36; });
      }
      EXPECT_EQ(count, 100);
    }
  });
}

TEST_F(Registers, Arithmetic) {
  RunCleanly(1, [] {
    const MaskReg all = CreateMask<float>();
    const auto a = Of([](int i) { return i - 20; });
    const auto b = Of([](int i) { return 1 + i % 4; });
    RegTensor<float> r;
    Sub(r, a, b, First(10));
    ExpectLanes(r, [](int i) { return i < 10 ? i - 21 - i % 4 : 0; });
    Duplicate(r, 3);
    Div<float, MaskMergeMode::MERGING>(r, a, b, First(10));
    ExpectLanes(r, [](int i) { return i < 10 ? (i - 20.0) / (1 + i % 4) : 3; });
    Arange(r, 5);
    MulAddDst(r, a, b, all);
    ExpectLanes(r, [](int i) { return 5 + i + (i - 20) * (1 + i % 4); });
    Duplicate(r, 3, all);
    FusedMulDstAdd(r, a, b, all);
    ExpectLanes(r, [](int i) { return 3 * (i - 20) + 1 + i % 4; });
    Neg(r, a, all);
    Relu(r, r, all);
    ExpectLanes(r, [](int i) { return std::max(20 - i, 0); });
    Log(r, b, all);
    ExpectLanes(r, [](int i) { return std::log(1 + i % 4); });
    Truncate<float, RoundMode::CAST_FLOOR>(r, Of([](int i) { return -i / 4.0; }), all);
    ExpectLanes(r, [](int i) { return -((i + 3) / 4); });

    auto bits = Of<int32_t>([](int i) { return -8 * i; });
    ShiftRights(bits, bits, 2, all);
    ExpectLanes(bits, [](int i) { return -2 * i; });
    Duplicate(bits, INT32_MAX);
    And(r, a, reinterpret_cast<RegTensor<float>&>(bits), all);
    ExpectLanes(r, [](int i) { return std::abs(i - 20); });
  });
}

TEST_F(Registers, MasksChooseAndPackLanes) {
  RunCleanly(1, [] {
    const auto a = Of(Lane);
    MaskReg low;
    MaskReg odd;
    CompareScalar<float, CMPMODE::LT>(low, a, 40, First(30));
    Compare<float, CMPMODE::NE>(odd, a, Of([](int i) { return i / 2 * 2; }), CreateMask<float>());
    MaskAnd(low, low, odd, CreateMask<float>());
    DataCopy(Room<uint32_t>(), low, CreateAddrReg<uint32_t>(2, 8));
    EXPECT_EQ(Room<uint32_t>()[16], 0x10101010);
    DataCopy(odd, Room<uint32_t>(), CreateAddrReg<uint32_t>(2, 32));
    RegTensor<float> r;
    Select(r, a, Of([](int) { return -1; }), odd);
    ExpectLanes(r, [](int i) { return i < 30 && i % 2 == 1 ? i : -1; });

    float* out = Holding([](int) { return -1; });
    UnalignReg rest;
    ClearSpr<SpecialPurposeReg::AR>();
    for (int round = 0; round < 2; ++round) {
      GatherMask<float, GatherMaskMode::STORE_REG>(r, a, odd);
      DataCopyUnAlign(out, r, rest);
    }
    DataCopyUnAlignPost(out, rest);
    EXPECT_EQ(GetSpr<SpecialPurposeReg::AR>(), 120);
    ExpectElements(
        Room(), 64, [](int i) { return i < 30 ? i % 15 * 2 + 1 : -1; }, model::Site::Here());
  });
}

TEST_F(Registers, ReductionsAndWeaves) {
  RunCleanly(1, [] {
    const auto a = Of(Lane);
    RegTensor<float> r;
    RegTensor<float> s;
    ReduceSum(r, a, First(11));
    ExpectLanes(r, [](int i) { return i == 0 ? 55 : 0; });
    ReduceMaxWithDataBlock(r, Of([](int i) { return -i; }), CreateMask<float>());
    ExpectLanes(r, [](int i) { return i < 8 ? -8 * i : 0; });
    DeInterleave(r, s, a, Of([](int i) { return 64 + i; }));
    ExpectLanes(s, [](int i) { return 2 * i + 1; });
    Interleave(r, s, r, s);
    ExpectLanes(r, Lane);
    ExpectLanes(s, [](int i) { return 64 + i; });
  });
}

TEST_F(Registers, Distributions) {
  RunCleanly(1, [] {
    RegTensor<int16_t> r;
    RegTensor<int16_t> s;
    DataCopy<int16_t, LoadDist::DIST_BRC_B16>(r, Holding<int16_t>(Lane) + 5);
    ExpectLanes(r, [](int) { return 5; });
    DataCopy(r, Holding<int16_t>(Lane), CreateAddrReg<int16_t>(2, 32));
    ExpectLanes(r, [](int i) { return 64 + i; });
    DataCopy<int16_t, LoadDist::DIST_E2B_B16>(r, Holding<int16_t>(Lane) + 8);
    ExpectLanes(r, [](int i) { return 8 + i / 16; });
    LoadAlign<int16_t, LoadDist::DIST_UNPACK_B16>(r, Holding<int16_t>(Lane));
    ExpectLanes(r, [](int i) { return i % 2 == 0 ? i / 2 : 0; });
    DataCopy<int16_t, LoadDist::DIST_DINTLV_B16>(r, s, Holding<int16_t>(Lane));
    ExpectLanes(r, [](int i) { return 2 * i; });
    ExpectLanes(s, [](int i) { return 2 * i + 1; });

    const auto wide = Of<int32_t>([](int i) { return 256 + i + 1; });
    auto* bytes = Holding<uint8_t>([](int) { return 99; });
    DataCopy<uint8_t, StoreDist::DIST_PACK4_B32>(bytes, wide, First(5));
    ExpectElements(
        bytes, 256, [](int i) { return i < 5 ? i + 1 : 99; }, model::Site::Here());
    auto* words = Holding<int32_t>(Lane);
    DataCopy<int32_t, StoreDist::DIST_FIRST_ELEMENT_B32>(words + 3, wide, First(64));
    ExpectElements(
        words, 64, [](int i) { return i == 3 ? 257 : i; }, model::Site::Here());
  });
}

constexpr CastTrait kOdd = {RegLayout::ONE, SatMode::UNKNOWN, MaskMergeMode::ZEROING,
                            RoundMode::UNKNOWN};
constexpr CastTrait kClamps = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING,
                               RoundMode::CAST_CEIL};
constexpr CastTrait kWraps = {RegLayout::ONE, SatMode::NO_SAT, MaskMergeMode::MERGING,
                              RoundMode::CAST_TRUNC};

TEST_F(Registers, CastsUseEvenOrOddLanes) {
  RunCleanly(1, [] {
    const MaskReg all = CreateMask<float>();
    RegTensor<float> wide;
    Cast<float, half, kOdd>(wide, Of<half>(Lane), First(9));
    ExpectLanes(wide, [](int i) { return i < 9 ? 2 * i + 1 : 0; });
    RegTensor<half> narrow;
    Cast<half, float, kClamps>(narrow, Of([](int i) { return i == 0 ? 2049 : -1e6; }), all);
    ExpectLanes(narrow, [](int i) { return i % 2 == 1 ? 0 : i == 0 ? 2050 : -65504; });
    RegTensor<int16_t> whole;
    const auto large = Of([](int) { return 65536 + 7.5; });
    Cast<int16_t, float, kClamps>(whole, large, all);
    Cast<int16_t, float, kWraps>(whole, large, all);
    ExpectLanes(whole, [](int i) { return i % 2 == 0 ? 32767 : 7; });
    RegTensor<uint32_t> low;
    Cast<uint32_t, uint64_t, kOdd>(low, Of<uint64_t>([](int i) { return 0x1p63 + 2048 * i; }), all);
    ExpectLanes(low, [](int i) { return i % 2 == 0 ? 0 : 2048 * (i / 2); });
  });
}

TEST_F(Registers, LoadsAndStoresAreCheckedAgainstTheirBuffers) {
  Expect("warning[out-of-bounds]", "224 bytes past its buffer", [](bool faulty) {
    float* small = Floats(TPosition::VECCALC, 4096, 8).GetPhyAddr();
    RegTensor<float> r;
    DataCopy(r, small);
    BLAMED(DataCopy(small, r, First(faulty ? 64 : 8)));
  });
  Expect("error[out-of-bounds]", "leaves the Unified Buffer", [](bool faulty) {
    float* last = Floats(TPosition::VECCALC, (248 << 10) - 32, 8).GetPhyAddr();
    RegTensor<float> r;
    DataCopy(r, last);
    BLAMED(DataCopy(last, r, First(faulty ? 9 : 8)));
  });
  Expect("error[out-of-bounds]", "does not lead into", [&](bool faulty) {
    RegTensor<float> r;
    BLAMED(DataCopy(r, faulty ? x.GetPhyAddr() : Room()));
  });
  Expect("warning[unaligned]", "4 past", [](bool faulty) {
    RegTensor<float> r;
    BLAMED(DataCopy(r, Room() + (faulty ? 1 : 8)));
  });
  Expect("warning[use-after-free]", "not allocated", [](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, kBytes);
    Floats tensor = queue.AllocTensor<float>();
    const float* pointer = tensor.GetPhyAddr();
    if (faulty) queue.FreeTensor(tensor);
    RegTensor<float> r;
    BLAMED(DataCopy(r, pointer));
    if (!faulty) queue.FreeTensor(tensor);
  });
  Expect("error[unsupported-type]", "Div takes", [](bool faulty) {
    RegTensor<int32_t> whole;
    RegTensor<float> real;
    faulty ? BLAMED(Div(whole, whole, whole, First(1))) : Div(real, real, real, First(1));
  });
}

TEST_F(Registers, OrderGetsAWarning) {
  Expect("warning[pipe-race]", "LocalMemBar", [](bool faulty) {
    float* memory = Room();
    __VEC_SCOPE__ {
      RegTensor<float> r;
      BLAMED(DataCopy(memory, r, First(64)));
      if (!faulty) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
      BLAMED(DataCopy(r, memory + 8));
      DataCopy(memory, r, First(64));
    }
    __VEC_SCOPE__ {
      RegTensor<float> r;
      DataCopy(r, memory);
    }
  });
  Expect("warning[pipe-race]", "MTE2_V", [&](bool faulty) {
    BLAMED(DataCopy(Unfilled(0), x, kLanes));
    if (!faulty) Order(PIPE_MTE2, PIPE_V);
    RegTensor<float> r;
    BLAMED(DataCopy(r, Unfilled(0).GetPhyAddr()));
  });
  Expect("warning[uninitialized]", "DataCopyUnAlignPost", [](bool faulty) {
    const auto r = Of(Lane);
    float* out = Room() + 101;
    UnalignReg rest;
    DataCopyUnAlign(out, r, rest, 2);
    BLAMED(DataCopyUnAlign(out, r, rest, 3));
    if (!faulty) DataCopyUnAlignPost(out, rest, 0);
    EXPECT_THAT(std::vector(out - 6, out + 1), ElementsAre(100, 0, 1, 0, 1, 2, 106));
  });
}

TEST_F(Registers, UndefinedDataIsFollowedThroughThem) {
  Expect("warning[uninitialized]", "undefined already when stored", [&](bool faulty) {
    Duplicate(Unfilled(0), 2, faulty ? 40 : kLanes);
    RegTensor<float> r;
    DataCopy(r, Unfilled(0).GetPhyAddr());
    Muls(r, r, 3, First(kLanes));
    BLAMED(DataCopy(Unfilled(1).GetPhyAddr(), r, First(kLanes)));
    Order(PIPE_V, PIPE_MTE3);
    BLAMED(DataCopy(y, Unfilled(1), kLanes));
  });
}

TEST_F(Registers, VectorCallsNeedNoBarrierBetweenThem) {
  RunCleanly(1, [] {
    const model::Site without_auto_sync = {__FILE__, __LINE__, false};
    Duplicate(Unfilled(0), 1, kLanes, without_auto_sync);
    Abs(Unfilled(1), Unfilled(0), kLanes, without_auto_sync);
  });
}

TEST_F(Registers, VectorCallsHaveNoneOfTheLimitsOfA2) {
  RunCleanly(1, [&] {
    const auto bytes = Unfilled(0).ReinterpretCast<uint8_t>();
    Duplicate(bytes, 200, 256);
    bytes.SetValue(2, 7);
    Maxs(bytes, bytes, 9, 256);
    CompareScalar(bytes[32], bytes, 9, CMPMODE::GT, 8);
    EXPECT_EQ(bytes.GetValue(32), 0b11111011);
    const auto words = Unfilled(1).ReinterpretCast<int32_t>();
    Duplicate(words, -3, 8);
    Abs(words, words, 8);
    Cast(Unfilled(2).ReinterpretCast<half>(), words, RoundMode::CAST_NONE, 8);
    EXPECT_EQ(Unfilled(2).ReinterpretCast<half>().GetValue(7), 3);
    EXPECT_EQ(x[1].ReinterpretCast<uint16_t>().GetValue(1), 0x3f80);
  });
}

TEST_F(Registers, CompactCopiesPadNoRow) {
  RunCleanly(1, [&] {
    DataCopyPad<float, PaddingMode::Compact>(Unfilled(0), x, {3, 8, 12, 0, 0}, {});
    Order(PIPE_MTE2, PIPE_MTE3);
    DataCopyPad<float, PaddingMode::Compact>(y, Unfilled(0), {2, 12, 0, 4, 0});
  });
  EXPECT_THAT(Results(8), ElementsAre(0, 1, 5, 0, 6, 10, 11, 0));
}

}  // namespace
}  // namespace foothill::testing::registers
