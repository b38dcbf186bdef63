// The operators that take over where a rank-0 count is wider than the value that it shifts.
#pragma once

#include "engine/wide_integers.h"
#include "ops/logical/declarations.h"

namespace foothill::ops {

inline constexpr Operator kWideLeftShift = InternalCopy(kLeftShift, "WideLeftShift");
inline constexpr Operator kWideRightShift = InternalCopy(kRightShift, "WideRightShift");

}  // namespace foothill::ops
