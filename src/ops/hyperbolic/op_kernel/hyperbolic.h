#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

inline constexpr int kHyperbolicTemporaries = 5;

opkit::UnaryKernel SinhKernel, CoshKernel;

}  // namespace foothill::ops
