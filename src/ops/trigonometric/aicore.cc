#include "aicore/host/kernel_solution.h"
#include "opkit/host.h"
#include "ops/trigonometric/declarations.h"
#include "ops/trigonometric/op_kernel/trigonometric.h"

namespace foothill::ops {

[[maybe_unused]] const bool kSinBound = aicore::RegisterKernel(kSin, {SinKernel});
[[maybe_unused]] const bool kCosBound = aicore::RegisterKernel(kCos, {CosKernel});
[[maybe_unused]] const bool kTanBound = aicore::RegisterKernel(kTan, {TanKernel});
[[maybe_unused]] const bool kAsinBound = aicore::RegisterKernel(kAsin, {AsinKernel});
[[maybe_unused]] const bool kAtanBound = aicore::RegisterKernel(kAtan, {AtanKernel});
[[maybe_unused]] const bool kAtan2Bound =
    aicore::RegisterKernel(kAtan2, {Atan2Kernel, opkit::FitsUb});

}  // namespace foothill::ops
