// Kernels whose order the model learns late: through references, early waits and long loops.
#include "kernels/mistakes.h"

namespace foothill::testing {
namespace {

using namespace AscendC;
using LooseOrder = Mistakes;

TEST_F(LooseOrder, AWriteThroughAReferenceIsAWrite) {
  Expect(
      "error[core-race]", "64-byte line",
      [&](bool faulty) { BLAMED(y(GetBlockIdx() * (faulty ? 1 : 16)) = x(5)); }, 2);
}

TEST_F(LooseOrder, AnEarlyWaitHidesNoRaceOfOtherPipes) {
  Expect("error[pipe-race]", "the vector pipe reads", [&](bool faulty) {
    WaitFlag<HardEvent::V_MTE3>(0);
    BLAMED(DataCopy(Unfilled(0), x, 8));
    if (!faulty) Order(PIPE_MTE2, PIPE_V);
    BLAMED(Abs(Unfilled(1), Unfilled(0), 8));
    SetFlag<HardEvent::V_MTE3>(0);
  });
}

TEST_F(LooseOrder, ALoopOverATableIsNoDeadlock) {
  RunCleanly(1, [&] {
    const Floats sums = Unfilled(0);
    for (int i = 0; i < 4500; ++i) {
      float sum = 0;
      for (int j = 0; j < 1024; ++j) sum += x.GetValue(j % 2);
      sums.SetValue(0, sum);
    }
  });
}

TEST_F(LooseOrder, ASpinOnTheUnifiedBufferEnds) {
  const Outcome outcome = Run(48, [] {
    const Floats zeros = Filled(0, 0);
    while (zeros.GetValue(0) == 0) {
    }
  });
  EXPECT_THAT(Kinds(outcome), ::testing::ElementsAre("error[deadlock]"));
}

TEST_F(LooseOrder, ASpinOnARawPointerLetsTheWriterRun) {
  RunCleanly(2, [&] {
    volatile float* word = y.GetPhyAddr();
    if (GetBlockIdx() == 1) *word = 1;
    while (*word == 0) Flush(y);
  });
}

}  // namespace
}  // namespace foothill::testing
