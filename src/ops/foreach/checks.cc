#include "ops/arithmetic/declarations.h"
#include "ops/foreach/declarations.h"

namespace foothill::ops {

Status CheckForeachMulScalar(Call& call) {
  Operand& factor = call.inputs[1];
  if (factor.view.count() != 1) {
    return InvalidParam("{} must have 1 element, but has {}",
                        DescribeShape(factor.name, factor.view), factor.view.count());
  }
  factor.view.shape = factor.view.strides = {};
  call.op = &kMul;
  return kMul.check(call);
}

}  // namespace foothill::ops
