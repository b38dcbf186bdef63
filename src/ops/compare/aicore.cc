#include "aicore/host/kernel_solution.h"
#include "opkit/host.h"
#include "ops/compare/declarations.h"
#include "ops/compare/op_kernel/is_close.h"

namespace foothill::ops {
namespace {

using aicore::AttributeAs;

std::vector<model::Attribute> Tolerances(const Call& call) {
  return {model::Attribute::Float(AttributeAs<float>(call, 0)),
          model::Attribute::Float(AttributeAs<float>(call, 1)),
          model::Attribute::Bool(AttributeAs<int8_t>(call, 2) != 0)};
}

[[maybe_unused]] const bool kIsCloseBound =
    aicore::RegisterKernel(kIsClose, {IsCloseKernel, opkit::FitsUb, Tolerances});

}  // namespace
}  // namespace foothill::ops
