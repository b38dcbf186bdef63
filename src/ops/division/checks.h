// The check of operators that divide into whole parts. The folder `arithmetic` uses it too.
#pragma once

#include "engine/checks.h"

namespace foothill::ops {

inline Status CheckWholeDivision(Call& call) {
  FOOTHILL_TRY(CheckElementwise(call));
  if (call.dtype != DType::kBool) return {};
  return InvalidParam("`{}` and `{}` must not promote to BOOL, which has no division",
                      call.inputs[0].name, call.inputs[1].name);
}

}  // namespace foothill::ops
