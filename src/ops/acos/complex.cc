#include "engine/complex_function.h"
#include "ops/acos/declarations.h"

namespace foothill::ops {

FOOTHILL_REGISTER_COMPLEX(kAcos, std::acos(z));

}  // namespace foothill::ops
