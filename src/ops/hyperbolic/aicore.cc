#include "aicore/host/kernel_solution.h"
#include "ops/hyperbolic/declarations.h"
#include "ops/hyperbolic/op_kernel/hyperbolic.h"

namespace foothill::ops {

[[maybe_unused]] const bool kSinhBound = aicore::RegisterKernel(kSinh, {SinhKernel});
[[maybe_unused]] const bool kCoshBound = aicore::RegisterKernel(kCosh, {CoshKernel});

}  // namespace foothill::ops
