#include "engine/checks.h"

#include <cmath>

#include "ops/logarithmic/declarations.h"

namespace foothill::ops {

Status CheckLogit(Call& call) {
  // The kernel always clamps. Deciding here also serves a negative eps that rounds to -0 as a
  // float.
  Scalar& eps = call.attributes[0].value;
  if (!(eps.number().re >= 0)) eps = Scalar::Of(-HUGE_VAL);
  return CheckElementwise(call);
}

}  // namespace foothill::ops
