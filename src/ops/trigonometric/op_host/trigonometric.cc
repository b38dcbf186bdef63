#include "ops/trigonometric/op_kernel/trigonometric.h"

#include "opkit/host.h"

namespace ops {

using namespace foothill::opkit;
using namespace foothill::ops;

using Sin = FloatFunction<1, kRoutineTemporaries>;
using Cos = FloatFunction<1, kRoutineTemporaries>;
using Tan = FloatFunction<1, kTanTemporaries>;
using Asin = FloatFunction<1, kArcTemporaries>;
using Atan = FloatFunction<1, kArcTemporaries>;
using Atan2 = FloatFunction<2, kArcTemporaries>;

OP_ADD(Sin);
OP_ADD(Cos);
OP_ADD(Tan);
OP_ADD(Asin);
OP_ADD(Atan);
OP_ADD(Atan2);

}  // namespace ops
