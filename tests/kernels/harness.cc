#include "kernels/harness.h"

namespace foothill::testing {

Outcome Launch(int64_t blocks, const std::function<void()>& kernel) {
  Outcome outcome = {};
  foothillTakeKernelStats(&outcome.stats);
  ::testing::internal::CaptureStderr();
  model::Configure("test", kernel, blocks)();
  outcome.reports = ::testing::internal::GetCapturedStderr();
  outcome.status = aclrtSynchronizeStream(nullptr);
  foothillTakeKernelStats(&outcome.stats);
  return outcome;
}

Outcome LaunchCleanly(int64_t blocks, const std::function<void()>& kernel) {
  Outcome outcome = Launch(blocks, kernel);
  EXPECT_EQ(outcome.status, ACL_SUCCESS);
  EXPECT_EQ(outcome.reports, "");
  return outcome;
}

}  // namespace foothill::testing
