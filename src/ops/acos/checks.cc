#include "engine/checks.h"

#include "ops/acos/declarations.h"

namespace foothill::ops {

Status CheckAcosAffine(Call& call) {
  FOOTHILL_TRY(CheckRealAttributes(call));
  return CheckElementwise(call);
}

}  // namespace foothill::ops
