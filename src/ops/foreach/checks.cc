#include "ops/arithmetic/declarations.h"
#include "ops/foreach/declarations.h"

namespace foothill::ops {

Status CheckForeachMulScalar(Call& call) {
  FOOTHILL_TRY(CheckOneElement(call.inputs[1]));
  call.op = &kMul;
  return kMul.check(call);
}

}  // namespace foothill::ops
