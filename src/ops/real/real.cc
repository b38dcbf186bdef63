#include "engine/elementwise.h"
#include "ops/real/declarations.h"

namespace foothill::ops {

// Converting a complex dtype to that of its parts already keeps the real part's bits.
[[maybe_unused]] const bool kRealRegistered = RegisterConversion(kReal);

}  // namespace foothill::ops
