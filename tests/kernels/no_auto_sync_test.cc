// What the compiler orders by default, a kernel built without auto-sync must order itself.
#define FOOTHILL_AUTO_SYNC 0

#include "kernels/mistakes.h"

namespace foothill::testing {
namespace {

using namespace AscendC;
using NoAutoSync = Mistakes;

TEST_F(NoAutoSync, EveryPairOfUses) {
  ExpectHazardTable(false, [&](Use use, const Floats& tensor, int nth) {
    if (use.pipe == PIPE_S && use.writes) BLAMED(tensor.SetValue(5, 2));
    if (use.pipe == PIPE_S && !use.writes) BLAMED(tensor.GetValue(5));
    if (use.pipe == PIPE_V && use.writes) BLAMED(Duplicate(tensor, 2, kLanes));
    if (use.pipe == PIPE_V && !use.writes) BLAMED(Abs(Unfilled(1 + nth), tensor, kLanes));
    if (use.pipe == PIPE_MTE2) BLAMED(DataCopy(tensor, x, kLanes));
    if (use.pipe == PIPE_MTE3) BLAMED(DataCopy(y[nth * kLanes], tensor, kLanes));
  });
}

TEST_F(NoAutoSync, AVectorBarrierDoesNotHoldBackTheScalarUnit) {
  Expect("error[pipe-race]", "auto-sync is off", [&](bool faulty) {
    const Floats source = Filled(0, 2);
    BLAMED(ReduceSum(Unfilled(1), source, Unfilled(2), kLanes));
    faulty ? PipeBarrier<PIPE_V>() : PipeBarrier<PIPE_ALL>();
    y.SetValue(0, BLAMED(Unfilled(1).GetValue(0)));
  });
  EXPECT_EQ(Results(1)[0], 128);
}

TEST_F(NoAutoSync, AQueueDoesNotOrderTheScalarUnit) {
  Expect("error[pipe-race]", "HardEvent::MTE2_S", [&](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    pipe.InitBuffer(in, 1, kBytes);
    const Floats tensor = in.AllocTensor<float>();
    BLAMED(DataCopy(tensor, x, kLanes));
    in.EnQue(tensor);
    in.DeQue<float>();
    if (!faulty) Order(PIPE_V, PIPE_S);
    BLAMED(tensor.GetValue(0));
  });
}

TEST_F(NoAutoSync, ARoundTripOrdersTheVectorPipeWithItself) {
  Expect("error[pipe-race]", "PipeBarrier<PIPE_V>", [&](bool faulty) {
    BLAMED(Duplicate(Unfilled(0), 1, kLanes));
    Order(PIPE_V, PIPE_MTE3);
    if (!faulty) Order(PIPE_MTE3, PIPE_V);
    BLAMED(Abs(Unfilled(1), Unfilled(0), kLanes));
  });
}

}  // namespace
}  // namespace foothill::testing
