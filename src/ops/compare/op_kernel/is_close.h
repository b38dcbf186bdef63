#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

inline constexpr int kIsCloseTemporaries = 4;

/// The tiling's `reals` are rtol and atol, and its `integer` is whether two NaNs are close.
opkit::BinaryKernel IsCloseKernel;

}  // namespace foothill::ops
