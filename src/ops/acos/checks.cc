#include "engine/checks.h"

#include "ops/acos/declarations.h"

namespace foothill::ops {

Status CheckAcosAffine(Call& call) {
  for (const auto& [name, value] : call.attributes) {
    if (value.number().im != 0) {
      return InvalidParam("`{}` must be real, but is {}", name, ToString(value));
    }
  }
  return CheckElementwise(call);
}

}  // namespace foothill::ops
