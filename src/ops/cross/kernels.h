#pragma once

#include "engine/elementwise.h"

namespace foothill::ops {

/// For vectors whose three components are adjacent: (self, other) -> out. Real dtypes only.
extern const Kernels kCrossTripleKernels;

/// For any layout: the components of self, then of other -> those of out.
extern const Kernels kCrossPlaneKernels;

}  // namespace foothill::ops
