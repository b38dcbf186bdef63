// A user's shared library. Loading it registers two solutions for Add of floats.
#include <cstdio>

#include "acltensor/elementwise_solution.h"

namespace {

acltensorStatus_t Register(uint32_t rank, const char* name) {
  const auto add = [name](const ElementwiseArgs& args) {
    std::printf("(the solution for %s)\n", name);
    const auto* a = static_cast<const float*>(args.bufferA);
    const auto* c = static_cast<const float*>(args.bufferC);
    auto* d = static_cast<float*>(args.bufferD);
    for (int64_t i = 0; i < args.size; ++i) d[i] = a[i] + c[i];
    return ACLTENSOR_STATUS_SUCCESS;
  };
  const SolutionUid uid{ACLTENSOR_OP_ADD, ACLTENSOR_R_32F, rank};
  return ElementwiseSolutionRegistry::instance().registerSolution(
      std::make_shared<ElementwiseSolution>(uid, add));
}

// The exact rank wins although the general solution comes later.
[[maybe_unused]] const acltensorStatus_t kForMatrices = Register(2, "rank 2");
[[maybe_unused]] const acltensorStatus_t kForAll = Register(0, "any rank");

}  // namespace
