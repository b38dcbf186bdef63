// The estimate must follow the structure of a kernel, whatever the constants are.
#include "kernels/harness.h"

namespace foothill::testing {
namespace {

using namespace AscendC;

constexpr int kTile = 4096;

struct Pipeline {
  int buffers = 2;
  int tiles = 16;  // For each block.
  int blocks = 1;
  int additions = 4;
};

foothillKernelStats Estimate(Pipeline pipeline) {
  const Gm<float> x(pipeline.blocks * pipeline.tiles * kTile, 1);
  const Gm<float> y(x.size());
  const auto kernel = [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in, pipeline.buffers, kTile * sizeof(float));
    pipe.InitBuffer(out, pipeline.buffers, kTile * sizeof(float));
    for (int tile = 0; tile < pipeline.tiles; ++tile) {
      const int64_t offset = (GetBlockIdx() * pipeline.tiles + tile) * kTile;
      const auto loaded = in.AllocTensor<float>();
      DataCopy(loaded, x.tensor()[offset], kTile);
      in.EnQue(loaded);
      const auto source = in.DeQue<float>();
      const auto result = out.AllocTensor<float>();
      for (int i = 0; i < pipeline.additions; ++i) Adds(result, source, 1, kTile);
      in.FreeTensor(source);
      out.EnQue(result);
      const auto ready = out.DeQue<float>();
      DataCopy(y.tensor()[offset], ready, kTile);
      out.FreeTensor(ready);
    }
  };
  return LaunchCleanly(pipeline.blocks, kernel).stats;
}

TEST(Timing, CountsBytesAndBuffers) {
  const foothillKernelStats stats = Estimate({.blocks = 3});
  EXPECT_EQ(stats.launches, 1);
  EXPECT_EQ(stats.bytesRead, 3 * 16 * kTile * 4);
  EXPECT_EQ(stats.bytesWritten, stats.bytesRead);
  EXPECT_EQ(stats.ubBytes, 4 * kTile * 4);
}

TEST(Timing, OneBufferIsSlowerThanTwo) {
  EXPECT_GT(Estimate({.buffers = 1}).estimatedMicroseconds,
            1.2 * Estimate({.buffers = 2}).estimatedMicroseconds);
}

TEST(Timing, NamesTheLimitingPipe) {
  EXPECT_STREQ(Estimate({.additions = 40}).limitingPipe, "V");
  EXPECT_THAT(Estimate({.additions = 1}).limitingPipe, ::testing::StartsWith("MTE"));
}

TEST(Timing, NeverMovesMoreThanTheChipCan) {
  const foothillKernelStats stats = Estimate({.blocks = 48, .additions = 1});
  const double bytes_per_second =
      static_cast<double>(stats.bytesRead + stats.bytesWritten) / stats.estimatedMicroseconds * 1e6;
  EXPECT_LE(bytes_per_second, 1.6e12);
  EXPECT_GT(bytes_per_second, 1.4e12);
}

TEST(Timing, BlocksBeyondTheCoresWaitTheirTurn) {
  const double one_round = Estimate({.tiles = 2, .blocks = 48}).estimatedMicroseconds;
  EXPECT_DOUBLE_EQ(Estimate({.tiles = 2, .blocks = 49}).estimatedMicroseconds, 2 * one_round);
}

TEST(Timing, ABarrierWaitsForTheSlowestBlock) {
  const auto estimate = [](bool barrier) {
    const auto kernel = [&] {
      const LocalTensor<float> tensor(TPosition::VECCALC, 0, kTile);
      for (int phase = 0; phase < 2; ++phase) {
        for (int i = 0; i < 100 && GetBlockIdx() == phase; ++i) Duplicate(tensor, 0, kTile);
        if (barrier && phase == 0) SyncAll();
      }
    };
    return LaunchCleanly(2, kernel).stats.estimatedMicroseconds;
  };
  EXPECT_GT(estimate(true), 2 * estimate(false));
}

}  // namespace
}  // namespace foothill::testing
