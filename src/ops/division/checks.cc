#include "ops/division/checks.h"

#include "ops/division/declarations.h"

namespace foothill::ops {

Status CheckRemainder(Call& call) { return CheckWholeDivision(call); }

}  // namespace foothill::ops
