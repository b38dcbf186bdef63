// Buffers after Reset, second TPipes, and the room that routines work in.
#include "kernels/mistakes.h"

namespace foothill::testing {
namespace {

using namespace AscendC;
using Ownership = Mistakes;

TEST_F(Ownership, ATensorAfterResetIsAnErrorOnceItsBytesAreHandedOutAgain) {
  for (const bool again : {false, true}) {
    Expect(again ? "error[use-after-free]" : "warning[use-after-free]", "taken back by Reset",
           [&](bool faulty) {
             TPipe pipe;
             TBuf<> first;
             TBuf<> second;
             pipe.InitBuffer(first, kBytes);
             BLAMED(pipe.Reset());
             if (again || !faulty) pipe.InitBuffer(second, kBytes);
             BLAMED(Duplicate((faulty ? first : second).Get<float>(), 1.0f, kLanes));
           });
  }
}

TEST_F(Ownership, SoIsOneFromAnEarlierRoundOfALoop) {
  Expect("error[use-after-free]", "taken back by Reset", [&](bool faulty) {
    TPipe pipe;
    LocalTensor<float> tensor;
    for (int round = 0; round < 2; ++round) {
      TBuf<> buffer;
      pipe.InitBuffer(buffer, kBytes);
      if (round == 0 || !faulty) tensor = buffer.Get<float>();
      BLAMED(Duplicate(tensor, 1.0f, kLanes));
      BLAMED(pipe.Reset());
    }
  });
}

TEST_F(Ownership, AQueueAndAPoolEndWithTheirPipe) {
  Expect("warning[use-after-free]", "the end of its TPipe", [&](bool faulty) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBufPool(pool, kBytes);
    pool.InitBuffer(queue, 1, kBytes);
    if (faulty) pipe.Destroy();
    BLAMED(Duplicate(queue.AllocTensor<float>(), 1.0f, kLanes));
  });
}

TEST_F(Ownership, ALoopMayResetAndPoolsMayShareAddresses) {
  RunCleanly(1, [&] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pools[2];
    TBuf<> buffers[2];
    for (int round = 0; round < 3; ++round) {
      pipe.InitBufPool(pools[0], kBytes);
      pipe.InitBufPool(pools[1], kBytes, pools[0]);
      for (int i = 0; i < 2; ++i) pools[i].InitBuffer(buffers[i], kBytes);
      Duplicate(buffers[0].Get<float>(), 1.0f, kLanes);
      pools[0].Reset();
      Duplicate(buffers[1].Get<float>(), 2.0f, kLanes);
      pipe.Reset();
    }
  });
}

TEST_F(Ownership, TwoPipesHandOutTheSameBytes) {
  Expect("error[overlap]", "a second TPipe", [&](bool faulty) {
    TPipe pipe;
    TPipe other;
    TBuf<> first;
    TBuf<> second;
    pipe.InitBuffer(first, kBytes);
    Duplicate(first.Get<float>(), 1.0f, kLanes);
    (faulty ? other : pipe).InitBuffer(second, kBytes);
    Duplicate(second.Get<float>(), 2.0f, kLanes);
    BLAMED(Abs(second.Get<float>(), first.Get<float>(), kLanes));
  });
}

TEST_F(Ownership, TheFirstPipeMaySpoilTheSecondsData) {
  const Outcome outcome = Run(1, [&] {
    TPipe pipes[2];
    TBuf<> buffers[2];
    for (int i = 0; i < 2; ++i) pipes[i].InitBuffer(buffers[i], kBytes);
    for (const int i : {1, 0, 1}) Duplicate(buffers[i].Get<float>(), 1.0f, kLanes);
  });
  EXPECT_THAT(Kinds(outcome), ::testing::Contains("error[overlap]"));
}

TEST_F(Ownership, OnePipeMayFollowAnother) {
  RunCleanly(1, [&] {
    TPipe pipes[2];
    TBuf<> buffers[2];
    for (int i = 0; i < 2; ++i) {
      pipes[i].InitBuffer(buffers[i], kBytes);
      Duplicate(buffers[i].Get<float>(), 1.0f, kLanes);
    }
  });
}

TEST_F(Ownership, EveryRoutineNeedsRoom) {
  constexpr uint32_t kColumn[] = {8, 1};
  constexpr uint32_t kSquare[] = {8, 8};
  const auto expect = [&](const char* name, const auto& routine) {
    for (const bool given : {false, true}) {
      Expect("warning[ub-overflow]", name, [&](bool faulty) {
        const Floats src(TPosition::VECCALC, 0, kLength);
        const Floats dst(TPosition::VECCALC, 2048, kLength);
        Duplicate(src, 1.0f, kLength);
        if (given)
          return routine(dst, src,
                         LocalTensor<uint8_t>(TPosition::VECCALC, 4096, faulty ? 8 : 768));
        if (faulty) const LocalTensor<uint8_t> rest(TPosition::VECCALC, 4096, TOTAL_UB_SIZE - 4096);
        routine(dst, src);
      });
    }
  };
  expect("Sum is", [](Floats dst, Floats src, auto... scratch) {
    BLAMED(Sum(dst, src, scratch..., {1, kLength, kLength}));
  });
  expect("CumSum is", [](Floats dst, Floats src, auto... scratch) {
    BLAMED(CumSum(dst, dst[kLanes], src, scratch..., {8, 8}));
  });
  expect("Broadcast is", [&](Floats dst, Floats src, auto... scratch) {
    BLAMED(Broadcast<float, 2, 1>(dst, src, kSquare, kColumn, scratch...));
  });
  expect("Pad is", [](Floats dst, Floats src, auto... scratch) {
    BLAMED(Pad(dst, src, {0, 2, 0}, scratch..., PadTiling{2, 8, 6}));
  });
  expect("UnPad is", [](Floats dst, Floats src, auto... scratch) {
    BLAMED(UnPad(dst, src, {0, 2}, scratch..., UnPadTiling{2, 8}));
  });
}

}  // namespace
}  // namespace foothill::testing
