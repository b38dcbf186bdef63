#include "aicore/host/kernel_solution.h"
#include "ops/trigonometric/declarations.h"
#include "ops/trigonometric/op_kernel/trigonometric.h"

namespace foothill::ops {

[[maybe_unused]] const bool kSinBound = aicore::RegisterKernel(kSin, {SinKernel});
[[maybe_unused]] const bool kCosBound = aicore::RegisterKernel(kCos, {CosKernel});

}  // namespace foothill::ops
