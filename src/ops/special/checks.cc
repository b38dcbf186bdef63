#include "ops/special/declarations.h"

namespace foothill::ops {

Status CheckGeluV2(Call& call) {
  const int64_t form = call.attributes[0].value.integer();
  if (form != 0 && form != 1) {
    return InvalidParam("`approximate` must be 0 (erf) or 1 (tanh), but is {}", form);
  }
  call.attributes.erase(0);
  if (form == 1) call.op = &kGelu;
  return CheckElementwise(call);
}

}  // namespace foothill::ops
