#include "engine/complex_function.h"
#include "ops/hyperbolic/declarations.h"

namespace foothill::ops {

FOOTHILL_REGISTER_COMPLEX(kAsinh, std::asinh(z));
FOOTHILL_REGISTER_COMPLEX(kAcosh, std::acosh(z));
FOOTHILL_REGISTER_COMPLEX(kAtanh, std::atanh(z));

}  // namespace foothill::ops
