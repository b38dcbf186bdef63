#include "engine/complex_function.h"
#include "ops/roots/declarations.h"

namespace foothill::ops {

FOOTHILL_REGISTER_COMPLEX(kSqrt, std::sqrt(z));
FOOTHILL_REGISTER_COMPLEX(kRsqrt, 1.0 / std::sqrt(z));

}  // namespace foothill::ops
