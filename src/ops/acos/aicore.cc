#include "aicore/host/kernel_solution.h"
#include "ops/acos/declarations.h"
#include "ops/acos/op_kernel/acos.h"

namespace foothill::ops {
namespace {

using aicore::AttributeAs;
using aicore::RegisterKernel;

std::vector<model::Attribute> Line(const Call& call) {
  return {model::Attribute::Float(AttributeAs<float>(call, 0)),
          model::Attribute::Float(AttributeAs<float>(call, 1)),
          model::Attribute::Bool(AttributeAs<int8_t>(call, 2) != 0)};
}

[[maybe_unused]] const bool kPlainBound = RegisterKernel(kAcos, {AcosKernel});
[[maybe_unused]] const bool kSaturatedBound = RegisterKernel(kAcosSaturated, {AcosKernel});
[[maybe_unused]] const bool kAffineBound =
    RegisterKernel(kAcosAffine, {.kernel = AcosKernel, .attributes = Line});

}  // namespace
}  // namespace foothill::ops
