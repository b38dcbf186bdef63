// Mistakes with buffers, bounds, parameters and undefined data.
#include "kernels/mistakes.h"

namespace foothill::testing {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using Buffers = Mistakes;
using Bounds = Mistakes;
using Operands = Mistakes;
using Undefined = Mistakes;

constexpr int kUbBytes = 196608;

DataCopyExtParams Bytes(int64_t length, int rows = 1) { return {rows, length, 0, 0, 0}; }

TEST_F(Buffers, ForgettingTheSecondBuffer) {
  Expect("error[ub-overflow]", "2 x 98304 bytes do not fit", [&](bool faulty) {
    TPipe pipe;
    TBuf<> scratch;
    TQue<TPosition::VECIN, 2> in;
    pipe.InitBuffer(scratch, 1);
    if (!faulty) pipe.Reset();
    BLAMED(pipe.InitBuffer(in, 2, kUbBytes / 2));
  });
}

TEST_F(Buffers, WildSizes) {
  const auto with_size = [](int64_t bytes) {
    return [=](bool faulty) {
      TPipe pipe;
      TBuf<> scratch;
      BLAMED(pipe.InitBuffer(scratch, faulty ? bytes : kUbBytes));
    };
  };
  Expect("error[ub-overflow]", "1 x 196609 bytes", with_size(kUbBytes + 1));
  Expect("error[ub-overflow]", "do not fit", with_size(INT64_MAX));
  Expect("error[out-of-range]", "must not be negative, but is -32", with_size(-32));
  Expect("error[out-of-range]", "the number of buffers must be from 1", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    BLAMED(pipe.InitBuffer(in, faulty ? 0 : 1, kBytes));
  });
}

TEST_F(Buffers, AStaticTensorMustLieInside) {
  Expect("error[ub-overflow]", "36 bytes at address 196576",
         [&](bool faulty) { BLAMED(Floats(TPosition::VECCALC, kUbBytes - 32, 8 + faulty)); });
  Expect("error[out-of-range]", "`address` must be at least 0",
         [&](bool faulty) { BLAMED(Floats(TPosition::VECCALC, faulty ? -32 : 0, 8)); });
  Expect("error[out-of-range]", "at least 0, but is -4",
         [&](bool faulty) { BLAMED(Floats(TPosition::VECCALC, 8, faulty ? -1 : 1)); });
}

TEST_F(Buffers, APoolHasItsOwnSize) {
  for (const bool too_small : {false, true}) {
    const char* words = too_small ? "the pool has 224 bytes" : "call InitBufPool";
    Expect("error[ub-overflow]", words, [&](bool faulty) {
      TPipe pipe;
      TBufPool<TPosition::VECCALC> pool;
      TBuf<> scratch;
      if (too_small || !faulty) pipe.InitBufPool(pool, faulty ? kBytes - 32 : kBytes);
      BLAMED(pool.InitBuffer(scratch, kBytes));
    });
  }
}

TEST_F(Buffers, TooManyForOnePosition) {
  Expect("warning[too-many-buffers]", "now have 9", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in[2];
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(out, 8, 32);
    pipe.InitBuffer(in[0], 4, 32);
    BLAMED(pipe.InitBuffer(in[1], 4 + faulty, 32));
  });
}

TEST_F(Buffers, MadeWithoutEnd) {
  Expect("error[ub-overflow]", "buffers at most", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECCALC, 1> queue;
    for (int tile = 0; tile < (faulty ? 10000 : 100); ++tile) {
      pipe.Reset();
      BLAMED(pipe.InitBuffer(queue, 255, 32));
    }
  });
}

TEST_F(Buffers, UsedBeforeInitBuffer) {
  Expect("error[uninitialized]", "the queue has no buffers", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    if (!faulty) pipe.InitBuffer(in, 1, kBytes);
    BLAMED(in.AllocTensor<float>());
  });
  Expect("error[uninitialized]", "`dst` has no buffer", [&](bool faulty) {
    TPipe pipe;
    TBuf<> scratch;
    if (!faulty) pipe.InitBuffer(scratch, kBytes);
    BLAMED(Duplicate(scratch.Get<float>(), 0, kLanes));
  });
  Expect("error[uninitialized]", "there is no TPipe", [&](bool faulty) {
    TPipe pipe;
    if (faulty) pipe.Destroy();
    BLAMED(GetTPipePtr())->FetchEventID(HardEvent::V_S);
  });
}

TEST_F(Buffers, UsedAfterFreeTensor) {
  enum Misuse : uint8_t { kWrite, kWriteToNextOwner, kFreeAgain, kEnQue, kPointer };
  for (const Misuse misuse : {kWrite, kWriteToNextOwner, kFreeAgain, kEnQue, kPointer}) {
    const char* words = misuse == kWriteToNextOwner ? "allocated again at" : "by FreeTensor";
    Expect("error[use-after-free]", words, [&](bool faulty) {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> in;
      pipe.InitBuffer(in, 1, kBytes);
      Floats tensor = in.AllocTensor<float>();
      BLAMED(in.FreeTensor(tensor));
      if (faulty && misuse == kWriteToNextOwner) in.AllocTensor<float>();
      if (!faulty) tensor = in.AllocTensor<float>();
      if (misuse <= kWriteToNextOwner) BLAMED(Duplicate(tensor, 0, kLanes));
      if (misuse == kFreeAgain) BLAMED(in.FreeTensor(tensor));
      if (misuse == kEnQue) BLAMED(in.EnQue(tensor));
      if (misuse == kPointer) *BLAMED(tensor.GetPhyAddr()) = 1;
    });
  }
}

TEST_F(Buffers, FreedToAnotherQueue) {
  Expect("warning[queue-misuse]", "not from this queue", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in[2];
    for (auto& queue : in) pipe.InitBuffer(queue, 1, kBytes);
    BLAMED(in[faulty].FreeTensor(in[0].AllocTensor<float>()));
  });
}

TEST_F(Buffers, RoutinesNeedRoomToWork) {
  Expect("warning[ub-overflow]", "Sin is believed to need", [&](bool faulty) {
    Unfilled(faulty ? kUbBytes / kBytes - 1 : 2);
    BLAMED(Sin(Unfilled(1), Filled(0), kLanes));
  });
  Expect("warning[ub-overflow]", "8192 spare bytes", [&](bool faulty) {
    Unfilled((kUbBytes - 8192) / kBytes - !faulty);
    const auto bits = Filled(1).ReinterpretCast<uint8_t>();
    BLAMED(Select(Unfilled(2), bits, Filled(0), 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, kLanes));
  });
  Expect("warning[out-of-bounds]", "`work` is believed to need 64", [&](bool faulty) {
    const Floats source(TPosition::VECCALC, 1024, 1024);
    BLAMED(ReduceSum(Unfilled(0), source, Unfilled(1)[faulty ? 56 : 48], 1024));
  });
}

TEST_F(Bounds, ACountRunsIntoTheNeighbour) {
  Expect("error[out-of-bounds]", "`dst` leaves its buffer, which has 256 bytes",
         [&](bool faulty) { BLAMED(Duplicate(Unfilled(0), 0, kLanes + faulty)); });
}

TEST_F(Bounds, TheLastTileIsCopiedAtFullLength) {
  Expect("error[out-of-bounds]", "`dst` leaves its global memory",
         [&](bool faulty) { BLAMED(DataCopy(y[kLength - 8 + faulty], Filled(0), 8)); });
  Expect("error[out-of-bounds]", "bytes [992, 1056) of an allocation of 1024",
         [&](bool faulty) { BLAMED(DataCopy(Unfilled(0), x[kLength - 8], faulty ? 16 : 8)); });
}

TEST_F(Bounds, ARoundedReadIsAWarning) {
  Expect("warning[out-of-bounds]", "reads 28 bytes past the end", [&](bool faulty) {
    if (faulty) BLAMED(DataCopy(Unfilled(0), x[kLength - 1], 8));
    if (!faulty) DataCopyPad(Unfilled(0), x[kLength - 1], Bytes(4), {});
  });
}

TEST_F(Bounds, OnlyAclrtMallocPadsToABlock) {
  void* memory = nullptr;
  ASSERT_EQ(aclrtMalloc(&memory, 36, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  GlobalTensor<float> nine;
  nine.SetGlobalBuffer(static_cast<float*>(memory));
  Expect("warning[out-of-bounds]", "28 bytes past the size that aclrtMalloc was given",
         [&](bool faulty) { BLAMED(DataCopyPad(nine, Filled(0), Bytes(faulty ? 64 : 36))); });
  Expect("error[out-of-bounds]", "bytes [0, 68) of an allocation of 36",
         [&](bool faulty) { BLAMED(DataCopyPad(nine, Filled(0), Bytes(faulty ? 68 : 36))); });
  aclrtFree(memory);
  const Gm<float> exact(9);
  Expect("error[out-of-bounds]", "bytes [0, 64) of an allocation of 36", [&](bool faulty) {
    BLAMED(DataCopyPad(exact.tensor(), Filled(0), Bytes(faulty ? 64 : 36)));
  });
}

TEST_F(Bounds, APartOfABufferHasItsOwnSize) {
  Expect("warning[out-of-bounds]", "32 bytes past its own size", [&](bool faulty) {
    Floats part = Unfilled(0);
    part.SetSize(8);
    BLAMED(Duplicate(part, 0, faulty ? 16 : 15));
  });
}

TEST_F(Bounds, AWildTilingPointer) {
  const int64_t on_the_host = 0;
  Expect("error[out-of-bounds]", "`tiling` points to no memory", [&](bool faulty) {
    BLAMED(model::TilingAt<int64_t>(faulty ? reinterpret_cast<void*>(64) : &on_the_host));
  });
}

TEST_F(Bounds, TheDeclaredSizeIsAWarning) {
  Expect("warning[out-of-bounds]", "32 bytes past the size", [&](bool faulty) {
    GlobalTensor<float> part;
    part.SetGlobalBuffer(x.GetPhyAddr(), faulty ? 8 : 9);
    BLAMED(DataCopy(Unfilled(0), part, 16));
  });
}

TEST_F(Bounds, AnOffsetIn32Bits) {
  Expect("error[out-of-bounds]", "compute offsets in 64 bits", [&](bool faulty) {
    const int64_t start = int64_t{1} << 31;
    BLAMED(x[-start].GetValue(faulty ? static_cast<int32_t>(start) : start));
  });
}

TEST_F(Bounds, AGlobalTensorNeedsGlobalMemory) {
  Expect("error[out-of-bounds]", "`src` has a null address",
         [&](bool faulty) { BLAMED(DataCopy(Unfilled(0), faulty ? decltype(x)() : x, 8)); });
  float host[2] = {};
  int runs = 0;  // Each has another address, which must not show.
  Expect("error[out-of-bounds]", "an address outside global memory", [&](bool faulty) {
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(faulty ? host + runs++ : y.GetPhyAddr());
    BLAMED(tensor.SetValue(0, 1));
  });
  EXPECT_THAT(host, Each(0));
}

TEST_F(Bounds, AWildPointerStopsTheCore) {
  Expect("error[out-of-bounds]", "the pointer leaves its buffer", [&](bool faulty) {
    BLAMED(Unfilled(0).GetPhyAddr(faulty ? 1LL << 40 : kLanes))[-1] = 1;
  });
}

TEST_F(Bounds, WildAccessesChangeNothing) {
  for (const int64_t wild : {int64_t{-8}, int64_t{kLength}, int64_t{INT32_MIN}, int64_t{1} << 32,
                             int64_t{1} << 62, INT64_MAX, INT64_MIN}) {
    SCOPED_TRACE(wild);
    const Gm<float> around[] = {{kLength, 7}, {kLength, 7}, {kLength, 7}};
    const GlobalTensor<float> global = around[1].tensor();
    std::vector<float> local;
    const Outcome outcome = Run(1, [&] {
      const Floats all(TPosition::VECCALC, 0, 16 * kLanes);
      Duplicate(all, 7, 16 * kLanes);
      const Floats own = Unfilled(4);
      const Floats ones = Filled(16);
      own.SetValue(wild, 1);
      own(wild) = 1;
      Duplicate(own[wild], 1, 8);
      Duplicate(own, 1, wild);
      DataCopy(own[wild], x, 8);
      DataCopy(own, x, wild);
      DataCopy(own, x[wild], 8);
      global.SetValue(wild, 1);
      global(wild) = 1;
      DataCopy(global[wild], ones, 8);
      DataCopy(global, ones, wild);
      Fill(global[8], wild, 1.0f);
      Duplicate(Floats(), 1, 8);
      DataCopy(GlobalTensor<float>(), ones, 8);
      local.assign(all.GetPhyAddr(), all.GetPhyAddr(16 * kLanes));
      local.push_back(7 + global(wild));  // Not what the refused write left.
    });
    EXPECT_EQ(outcome.stats.errors, 15) << outcome.reports;
    EXPECT_EQ(local, std::vector<float>(16 * kLanes + 1, 7));
    for (const Gm<float>& memory : around) EXPECT_THAT(memory.values(), Each(7));
  }
}

TEST_F(Bounds, HalfBytesHaveBoundsAndNeighbours) {
  const Gm<uint8_t> bytes(2, 0x21);
  GlobalTensor<int4b_t> halves;
  halves.SetGlobalBuffer(reinterpret_cast<int4b_t*>(bytes.data()));
  Expect("error[out-of-bounds]", "bytes [-1, 0)",
         [&](bool faulty) { BLAMED(halves.SetValue(faulty ? -1 : 2, halves.GetValue(1))); });
  EXPECT_THAT(bytes.values(), ElementsAre(0x21, 0x22));
  RunCleanly(1, [&] {
    halves.SetValue(1, -3);
    y.SetValue(0, static_cast<float>(halves.GetValue(1)));
  });
  EXPECT_THAT(Results(1), ElementsAre(-3));
}

TEST_F(Bounds, TilingData) {
  struct Tiling {
    float values[4];
  };
  Expect("warning[out-of-bounds]", "has 16 bytes, but the host gave 12", [&](bool faulty) {
    Blame(__FILE__, __LINE__ + 1);
    GET_TILING_DATA_WITH_STRUCT(Tiling, tiling, x.GetPhyAddr(kLength - 4 + faulty));
    EXPECT_EQ(tiling.values[3], faulty ? 0 : kLength - 1);
  });
  Expect("error[out-of-bounds]", "`tiling` is null", [&](bool faulty) {
    Blame(__FILE__, __LINE__ + 1);
    GET_TILING_DATA_WITH_STRUCT(Tiling, tiling, faulty ? nullptr : x.GetPhyAddr());
    EXPECT_EQ(tiling.values[3], faulty ? 0 : 3);
  });
}

TEST_F(Bounds, TensorLists) {
  // The pointers' offset; one tensor of rank 1 and its size; the pointer.
  const Gm<uint64_t> whole({24, 1, 5, 0});
  const Gm<uint64_t> cut(std::vector<uint64_t>{24, 1, 5});
  Expect("error[out-of-range]", "`index` must be from 0 to 0",
         [&](bool faulty) { BLAMED(ListTensorDesc(whole.data()).GetDataPtr<float>(faulty)); });
  Expect("error[out-of-bounds]", "the tensor list leaves", [&](bool faulty) {
    BLAMED(ListTensorDesc((faulty ? cut : whole).data()).GetDataPtr<float>(0));
  });
}

TEST_F(Operands, MustStartABlock) {
  Expect("error[unaligned]", "`src` must start at a multiple of 32 bytes, but is 4 past one",
         [&](bool faulty) { BLAMED(Abs(Unfilled(1), Filled(0)[faulty ? 1 : 8], 8)); });
  // Only in the Unified Buffer.
  Expect("error[unaligned]", "`dst`",
         [&](bool faulty) { BLAMED(DataCopy(Unfilled(0)[faulty], x[1], 8)); });
  Expect("error[unaligned]", "the element must start at a multiple of 4", [&](bool faulty) {
    BLAMED(Filled(0).ReinterpretCast<half>()[faulty].ReinterpretCast<float>().GetValue(0));
  });
}

TEST_F(Operands, DataCopyDropsAPartOfABlock) {
  Expect("warning[unaligned]", "the last 4 of these 36",
         [&](bool faulty) { BLAMED(DataCopy(y, Filled(0), 8 + faulty)); });
}

TEST_F(Operands, RowsPackedTighterThanBlocks) {
  Expect("error[uninitialized]", "each row takes whole blocks", [&](bool faulty) {
    const Floats rows = Unfilled(0);
    for (int i = 0; i < 6; ++i) rows.SetValue(faulty ? i : i / 3 * 8 + i % 3, i);
    BLAMED(DataCopyPad(y, rows, Bytes(12, 2)));
  });
  EXPECT_THAT(Results(7), ElementsAre(0, 1, 2, 3, 4, 5, 0));
  Expect("warning[unaligned]", "rows of 3 elements", [&](bool faulty) {
    BLAMED(Sum(Unfilled(1), Filled(0), {2, faulty ? 3 : 8, 3}));
  });
}

TEST_F(Operands, EitherPaddingGoesWithEitherLength) {
  RunCleanly(1, [&] {
    DataCopyPad(Unfilled(0), x[1], DataCopyExtParams{1, 28, 0, 0, 0},
                DataCopyPadParams{true, 1, 0, 0});
    DataCopyPad(Unfilled(0)[8], x, {1, 28, 0, 0}, DataCopyPadExtParams<float>{true, 1, 0, 9});
    Order(PIPE_MTE2, PIPE_MTE3);
    DataCopy(y, Unfilled(0), Std::max(8, 16));
  });
  EXPECT_THAT(Results(10), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 9, 0));
}

TEST_F(Operands, BytesTakenForBlocks) {
  Expect("error[out-of-bounds]", "in blocks of 32 bytes", [&](bool faulty) {
    BLAMED(DataCopy(Unfilled(0), x, {1, faulty ? kBytes : 8, 0, 0}));
  });
}

TEST_F(Operands, FieldsThatWrap) {
  Expect("error[out-of-range]", "is 256, which a device wraps to 0",
         [&](bool faulty) { BLAMED(Duplicate(Unfilled(0), 1.0f, kLanes, 255 + faulty, 1, 0)); });
  const Gm<uint8_t> source(1 << 16, 0);
  Expect("error[out-of-range]", "`blockLen` must be from 0 to 65535", [&](bool faulty) {
    const LocalTensor<uint8_t> tensor(TPosition::VECIN, 0, 1 << 16);
    BLAMED(DataCopyPad(tensor, source.tensor(), DataCopyParams(1, 65535 + faulty, 0, 0), {}));
  });
}

TEST_F(Operands, UnconfirmedLimitsAreWarnings) {
  const Gm<uint8_t> source(4096, 0);
  Expect("warning[out-of-range]", "`blockCount` is 4096", [&](bool faulty) {
    const LocalTensor<uint8_t> tensor(TPosition::VECIN, 0, 4096 * 32);
    BLAMED(DataCopyPad(tensor, source.tensor(), Bytes(1, 4095 + faulty), {}));
  });
  Expect("warning[out-of-range]", "32 bytes a side", [&](bool faulty) {
    BLAMED(DataCopyPad(Unfilled(0), x, Bytes(4), {true, 8 + faulty, 0, 0}));
  });
  Expect("warning[out-of-range]", "only 64 lanes",
         [&](bool faulty) { BLAMED(Duplicate(Unfilled(0), 1.0f, kLanes + faulty, 1, 1, 8)); });
}

TEST_F(Operands, AComparisonTakesWholeRepeats) {
  Expect("error[unaligned]", "a multiple of 64", [&](bool faulty) {
    const auto bits = Unfilled(1).ReinterpretCast<uint8_t>();
    BLAMED(CompareScalar(bits, Filled(0), 0.0f, CMPMODE::LT, faulty ? 32 : 64));
  });
}

TEST_F(Operands, UnsupportedTypes) {
  const auto ints = [] { return Filled(0, 0).ReinterpretCast<int32_t>(); };
  const auto halves = [] { return Unfilled(1).ReinterpretCast<half>(); };
  Expect("error[unsupported-type]", "but has int32_t", [&](bool faulty) {
    const auto shorts = ints().ReinterpretCast<int16_t>();
    faulty ? BLAMED(And(ints(), ints(), ints(), 8)) : And(shorts, shorts, shorts, 16);
  });
  Expect("error[unsupported-type]", "SetDeqScale", [&](bool faulty) {
    if (!faulty) SetDeqScale(half(1));
    BLAMED(Cast(halves(), ints(), RoundMode::CAST_NONE, 8));
  });
  Expect("warning[unsupported-type]", "no Cast from", [&](bool faulty) {
    BLAMED(Cast(Unfilled(0), halves(), faulty ? RoundMode::CAST_CEIL : RoundMode::CAST_NONE, 8));
  });
  Expect("warning[unsupported-type]", "is known to take only", [&](bool faulty) {
    const auto longs = ints().ReinterpretCast<int64_t>();
    faulty ? BLAMED(Muls(longs, longs, 2, 4)) : Muls(ints(), ints(), 2, 8);
  });
  Expect("error[unsupported]", "before Atlas A2", [&](bool faulty) {
    const auto indices = ints().ReinterpretCast<uint32_t>();
    faulty ? BLAMED(RpSort16(halves(), halves(), 1)) : Sort32(Unfilled(2), Filled(1), indices, 1);
  });
}

TEST_F(Operands, ApproximationsAreNamed) {
  Expect("warning[approximate]", "3e-3", [&](bool faulty) {
    faulty ? BLAMED(Rsqrt(Unfilled(1), Filled(0), 8)) : Sqrt(Unfilled(1), Filled(0), 8);
  });
}

TEST_F(Operands, Overlap) {
  Expect("warning[overlap]", "partly overlaps",
         [&](bool faulty) { BLAMED(Abs(Unfilled(0)[faulty ? 8 : 0], Filled(0), 16)); });
  Expect("warning[overlap]", "partly overlaps", [&](bool faulty) {
    BLAMED(Abs(Unfilled(0), Filled(0), 16, 1, {1, faulty ? 0 : 1, 8, 8}));
  });
  Expect("warning[overlap]", "overlaps the records", [&](bool faulty) {
    BLAMED(Extract(Unfilled(!faulty), Unfilled(2).ReinterpretCast<uint32_t>(), Filled(0), 1));
  });
  Expect("warning[overlap]", "in place",
         [&](bool faulty) { BLAMED(Sin(Unfilled(!faulty), Filled(0), 8)); });
  Expect("warning[overlap]", "the scratch buffer overlaps", [&](bool faulty) {
    const LocalTensor<uint8_t> scratch(TPosition::VECCALC, (faulty ? 1 : 2) * kBytes, 1024);
    BLAMED(Sin(Unfilled(1), Filled(0), scratch, 8));
  });
  Expect("warning[overlap]", "what is gathered", [&](bool faulty) {
    BLAMED(Gather(Unfilled(!faulty), Filled(0), Filled(2, 0).ReinterpretCast<uint32_t>(), 0, 8));
  });
}

TEST_F(Operands, OffsetsAndShapes) {
  Expect("error[unaligned]", "must be multiples of 4", [&](bool faulty) {
    const auto offsets = Filled(2, 0).ReinterpretCast<uint32_t>();
    BLAMED(Gather(Unfilled(1), Filled(0), offsets, faulty ? 1 : 4, 8));
  });
  Expect("error[out-of-range]", "`srcShape[0]`", [&](bool faulty) {
    const uint32_t to[] = {8};
    const uint32_t from[] = {faulty ? 2u : 1u};
    BLAMED(Broadcast<float, 1, 0>(Unfilled(1), Filled(0), to, from));
  });
}

TEST_F(Operands, AnAssertion) {
  Expect("error[assertion]", "!faulty fails", [&](bool faulty) { BLAMED(ASSERT(!faulty)); });
}

TEST_F(Undefined, GarbageLanesMatterOnlyIfStored) {
  Expect("error[uninitialized]", "stored to global memory", [&](bool faulty) {
    Duplicate(Unfilled(0), 1, 8);
    BLAMED(Abs(Unfilled(1), Unfilled(0), kLanes));
    Adds(Unfilled(2), Unfilled(1), 1, kLanes);
    Order(PIPE_V, PIPE_MTE3);
    BLAMED(DataCopyPad(y, Unfilled(2), Bytes(faulty ? 36 : 32)));
  });
  EXPECT_THAT(Results(8), Each(2));
}

TEST_F(Undefined, OnlyIntegersAreClearedByZero) {
  Expect("error[uninitialized]", "stored to global memory", [&](bool faulty) {
    const auto integers = [](int slot) { return Unfilled(slot).ReinterpretCast<int32_t>(); };
    const auto zeros = Filled(3, 0).ReinterpretCast<int32_t>();
    Mul(integers(0), integers(1), zeros, 8);
    Sub(integers(0)[8], integers(1), integers(1), 8);
    Muls(integers(0)[16], integers(1), 0, 8);
    if (faulty) BLAMED(Muls(Unfilled(0), Unfilled(1), 0, 8));
    Order(PIPE_V, PIPE_MTE3);
    DataCopy(y, Unfilled(0), 24);
  });
}

TEST_F(Undefined, OnlyAFewValuesMayBeStoredWithPadding) {
  const auto store = [&](int defined, bool computed = false) {
    const Floats values = Unfilled(0);
    Duplicate(values, 5, defined);
    if (computed) Adds(values, values, 1, 16);
    Order(PIPE_V, PIPE_MTE3);
    BLAMED(DataCopy(y, values, 16));
  };
  Expect("warning[uninitialized]", "bytes [28, 64)", [&](bool faulty) { store(faulty ? 7 : 16); });
  Expect("error[uninitialized]", "bytes [32, 64)", [&](bool faulty) { store(faulty ? 8 : 16); });
  Expect("error[uninitialized]", "Adds", [&](bool faulty) { store(faulty ? 1 : 16, true); });
}

TEST_F(Undefined, PaddingEntersAReduction) {
  Expect("error[uninitialized]", "left as padding by DataCopyPad", [&](bool faulty) {
    BLAMED(DataCopyPad(Unfilled(0), x, Bytes(20), {!faulty, 0, 3, 0}));
    Order(PIPE_MTE2, PIPE_V);
    BLAMED(ReduceSum(Unfilled(1), Unfilled(0), Unfilled(2), 8));
    y.SetValue(0, BLAMED(Unfilled(1).GetValue(0)));
  });
  EXPECT_EQ(Results(1)[0], 10);
}

TEST_F(Undefined, TheScalarUnitReadsWhatWasNeverWritten) {
  Expect("error[uninitialized]", "the bytes are never written", [&](bool faulty) {
    Unfilled(0)(3) = 1;
    BLAMED(Unfilled(0).GetValue(3 + faulty));
  });
}

TEST_F(Undefined, NothingSurvivesFromTheBlockBefore) {
  const auto kernel = [&](bool faulty) {
    if (!faulty || GetBlockIdx() < 48) Filled(0);
    BLAMED(Unfilled(0).GetValue(0));
  };
  Expect("error[uninitialized]", "core 48 of 49", kernel, 49);
}

TEST_F(Undefined, TheTilingDropsTheRemainder) {
  const auto kernel = [&](bool faulty) {
    const int64_t share = kLength / 5;
    const int64_t count = share + (!faulty && GetBlockIdx() == 0 ? kLength % 5 : 0);
    const int64_t start = GetBlockIdx() * share + (GetBlockIdx() == 0 ? 0 : kLength % 5);
    BLAMED(DataCopyPad(fresh[start], Filled(0), Bytes(count * 4)));
  };
  Expect("warning[unwritten-output]", "bytes [204, 208)", kernel, 5);
}

TEST_F(Undefined, UnwrittenOutputsComeInTheOrderOfTheKernel) {
  for (const int first : {0, 1}) {
    const Gm<float> outputs[] = {Gm<float>(kLanes), Gm<float>(kLanes)};
    Expect("warning[unwritten-output]", "bytes [192, 256)", [&](bool faulty) {
      BLAMED(DataCopy(outputs[first].tensor(), Filled(0), faulty ? 48 : kLanes));
      DataCopy(outputs[1 - first].tensor(), Filled(0), faulty ? 40 : kLanes);
    });
  }
}

TEST_F(Undefined, APointerDefinesOnlyWhatItWrites) {
  Expect("warning[uninitialized]", "bytes [252, 256)", [&](bool faulty) {
    std::fill_n(Unfilled(0).GetPhyAddr(), kLanes - faulty, 2);
    PipeBarrier<PIPE_ALL>();
    BLAMED(Adds(Unfilled(1), Unfilled(0), 1, kLanes));
    Order(PIPE_V, PIPE_MTE3);
    BLAMED(DataCopy(y, Unfilled(1), kLanes));
  });
  RunCleanly(1, [&] {  // These integers have the bits of new memory.
    const auto words = Unfilled(0).ReinterpretCast<int32_t>();
    std::fill_n(words.GetPhyAddr(), kLanes, -1);
    PipeBarrier<PIPE_ALL>();
    DataCopy(counters, words, kLanes);
  });
}

TEST_F(Undefined, WhatIsSureToBeUndefinedStaysAnErrorBesideAPointer) {
  Expect("error[uninitialized]", "never written", [&](bool faulty) {
    std::fill_n(Unfilled(0).GetPhyAddr(), faulty ? 0 : kLanes, 2);
    const Floats other = faulty ? Unfilled(1) : Filled(1);
    BLAMED(Add(Unfilled(2), other, Unfilled(0), kLanes));
    Order(PIPE_V, PIPE_MTE3);
    BLAMED(DataCopy(y, Unfilled(2), kLanes));
  });
}

}  // namespace
}  // namespace foothill::testing
