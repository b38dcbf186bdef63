// The operators that the checks hand some calls to.
#pragma once

#include "engine/wide_integers.h"
#include "ops/select/declarations.h"

namespace foothill::ops {

/// For floats with scalar bounds that are not NaN, which its kernels need not test for.
inline constexpr Operator kClampToNumbers = InternalCopy(kClampTensor, "Clamp");

/// For a rank-0 integer that may lie outside the result's range.
inline constexpr Operator kWideBound = InternalCopy(kMaximum, "WideBound");
inline constexpr Operator kWideClamp = InternalCopy(kClampTensor, "WideClamp");

}  // namespace foothill::ops
