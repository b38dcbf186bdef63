#include "aicore/host/kernel_solution.h"
#include "ops/complex/declarations.h"
#include "ops/complex/op_kernel/complex.h"

namespace foothill::ops {

[[maybe_unused]] const bool kComplexBound = aicore::RegisterKernel(kComplex, {ComplexKernel});

}  // namespace foothill::ops
