#include "aicore/host/kernel_solution.h"
#include "opkit/host.h"
#include "ops/arithmetic/declarations.h"
#include "ops/arithmetic/op_kernel/arithmetic.h"

namespace foothill::ops {
namespace {

using aicore::AttributeAs;
using aicore::RegisterKernel;
using opkit::FitsUb;

std::vector<model::Attribute> Alpha(const Call& call) {
  return {model::Attribute::Float(AttributeAs<float>(call, 0)),
          model::Attribute::Int(AttributeAs<int64_t>(call, 0))};
}

[[maybe_unused]] const bool kAddBound = RegisterKernel(kAdd, {AddKernel, FitsUb, Alpha});
[[maybe_unused]] const bool kSubBound = RegisterKernel(kSub, {AddKernel, FitsUb, Alpha});
[[maybe_unused]] const bool kMulBound = RegisterKernel(kMul, {MulKernel, FitsUb});
[[maybe_unused]] const bool kDivBound = RegisterKernel(kDiv, {DivKernel, FitsUb});

}  // namespace
}  // namespace foothill::ops
