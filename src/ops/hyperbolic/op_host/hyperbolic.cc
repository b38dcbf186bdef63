#include "ops/hyperbolic/op_kernel/hyperbolic.h"

#include "opkit/host.h"

namespace ops {

using namespace foothill::opkit;
using namespace foothill::ops;

using Sinh = FloatFunction<1, kHyperbolicTemporaries>;
using Cosh = FloatFunction<1, kHyperbolicTemporaries>;

OP_ADD(Sinh);
OP_ADD(Cosh);

}  // namespace ops
