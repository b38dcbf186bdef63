// What only an operator's launch has: named regions, and blocks on the pool's threads.
#include "aicore/launch/launch.h"

#include <gtest/gtest.h>

#include "kernel_operator.h"

namespace foothill::aicore {
namespace {

class OperatorLaunch : public testing::Test {
 protected:
  /// Each block fills 8 floats, from `first` on. Gives the reports.
  std::string Fill(int blocks, int first) {
    const auto kernel = [&] {
      AscendC::GlobalTensor<float> tensor;
      tensor.SetGlobalBuffer(memory + first / 16 * 16);
      AscendC::Fill(tensor[first % 16 + AscendC::GetBlockIdx() * 8], 8, 1.0f, {"k.h", 7, true});
    };
    const auto start = reinterpret_cast<intptr_t>(memory);
    const std::vector<Region> regions = {
        {"y", Range::Sized(start, 64), Region::Role::kOutput},
        {"z", Range::Sized(start + 128, 64), Region::Role::kOutput}};
    testing::internal::CaptureStderr();
    ok = Launch({"Op", kernel}, {.blocks = blocks, .regions = regions, .independent = true}).ok();
    return testing::internal::GetCapturedStderr();
  }

  float memory[48] = {};
  bool ok = false;
};

TEST_F(OperatorLaunch, NamesEachOutputWithAGap) {
  const std::string reports = Fill(1, 0);
  EXPECT_TRUE(ok);
  EXPECT_TRUE(reports.starts_with("warning[unwritten-output]")) << reports;
  EXPECT_NE(reports.find("bytes [32, 64) of `y`"), std::string::npos) << reports;
  EXPECT_NE(reports.find("bytes [0, 64) of `z`"), std::string::npos) << reports;
  EXPECT_EQ(Fill(2, 32).find("`z`"), std::string::npos);
}

TEST_F(OperatorLaunch, ReportsTheLowestBlockThatLeavesItsRegion) {
  for (int run = 0; run < 20; ++run) {
    const std::string reports = Fill(40, 0);
    EXPECT_FALSE(ok);
    EXPECT_NE(reports.find("core 2 of 40\n  global memory, bytes [64, 96) of `y`"),
              std::string::npos)
        << reports;
  }
  EXPECT_EQ(std::ranges::count(memory, 1.0f), 16);
}

}  // namespace
}  // namespace foothill::aicore
