#include "engine/complex_function.h"
#include "ops/logarithmic/declarations.h"
#include "simd/complex_log1p.h"

namespace foothill::ops {

FOOTHILL_REGISTER_COMPLEX(kLog1p, ComplexLog1p(z));

}  // namespace foothill::ops
