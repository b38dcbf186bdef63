#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

opkit::UnaryKernel ExpKernel;

}  // namespace foothill::ops
