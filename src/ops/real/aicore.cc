#include "aicore/host/kernel_solution.h"
#include "ops/real/declarations.h"
#include "ops/real/op_kernel/real.h"

namespace foothill::ops {
namespace {

std::vector<model::Attribute> OutputType(const Call& call) {
  return {model::Attribute::Int(aicore::ToGraphType(call.result_dtype))};
}

[[maybe_unused]] const bool kRealBound =
    aicore::RegisterKernel(kReal, {.kernel = RealKernel, .attributes = OutputType});

}  // namespace
}  // namespace foothill::ops
