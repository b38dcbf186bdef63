#include "opkit/host.h"

namespace ops {

using namespace foothill::opkit;

using Exp = FloatFunction<1, 0>;

OP_ADD(Exp);

}  // namespace ops
