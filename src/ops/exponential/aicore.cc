#include "aicore/host/kernel_solution.h"
#include "ops/exponential/declarations.h"
#include "ops/exponential/op_kernel/exponential.h"

namespace foothill::ops {

[[maybe_unused]] const bool kExpBound = aicore::RegisterKernel(kExp, {ExpKernel});

}  // namespace foothill::ops
