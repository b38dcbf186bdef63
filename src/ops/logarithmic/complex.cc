#include <numbers>

#include "engine/complex_function.h"
#include "ops/logarithmic/declarations.h"
#include "simd/complex_log1p.h"

namespace foothill::ops {

FOOTHILL_REGISTER_COMPLEX(kLog, std::log(z));
FOOTHILL_REGISTER_COMPLEX(kLog2, std::log(z) / std::numbers::ln2);
FOOTHILL_REGISTER_COMPLEX(kLog10, std::log(z) * std::numbers::log10e);
FOOTHILL_REGISTER_COMPLEX(kLog1p, ComplexLog1p(z));

}  // namespace foothill::ops
