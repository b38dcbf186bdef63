#pragma once

#include "engine/elementwise.h"

namespace foothill::ops {

/// (length, angle) -> complex.
extern const Kernels kPolarKernels;

/// The same in two steps: angle -> (cos, sin), and (length, cos, sin) -> complex.
extern const Kernels kDirectionKernels;
extern const Kernels kScaleKernels;

}  // namespace foothill::ops
