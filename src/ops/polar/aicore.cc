#include "aicore/host/kernel_solution.h"
#include "opkit/host.h"
#include "ops/polar/declarations.h"
#include "ops/polar/op_kernel/polar.h"

namespace foothill::ops {

[[maybe_unused]] const bool kPolarBound =
    aicore::RegisterKernel(kPolar, {PolarKernel, opkit::FitsUb});

}  // namespace foothill::ops
