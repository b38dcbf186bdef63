#include "ops/linear/declarations.h"

namespace foothill::ops {

Status CheckRsub(Call& call) { return CheckScaledDifference(call); }

Status CheckAddTerm(Call& call) {
  FOOTHILL_TRY(CheckScaledSum(call));
  if (call.dtype != DType::kBool) return {};
  return InvalidParam("`{}`, `tensor1` and `tensor2` must not all have dtype BOOL",
                      call.inputs[0].name);
}

}  // namespace foothill::ops
