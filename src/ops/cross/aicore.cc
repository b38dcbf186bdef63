#include "aicore/host/kernel_solution.h"
#include "ops/cross/axis.h"
#include "ops/cross/declarations.h"
#include "ops/cross/op_kernel/cross.h"

namespace foothill::ops {
namespace {

std::vector<model::Attribute> Dim(const Call& call) {
  return {model::Attribute::Int(AxisFromEnd(call))};
}

[[maybe_unused]] const bool kCrossBound =
    aicore::RegisterKernel(kLinalgCross, {.kernel = CrossKernel, .attributes = Dim});

}  // namespace
}  // namespace foothill::ops
