#include "ops/linear/declarations.h"

namespace foothill::ops {

Status CheckRsub(Call& call) { return CheckScaledDifference(call); }
Status CheckAddTerm(Call& call) { return CheckScaledSum(call); }

}  // namespace foothill::ops
