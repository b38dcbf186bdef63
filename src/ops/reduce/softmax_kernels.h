#pragma once

#include "engine/elementwise.h"

namespace foothill::ops {

extern const Kernels kExpOfDifferenceKernels;  // exp(a - b), of the exact difference.
extern const Kernels kProductKernels;          // a b.
extern const Kernels kPlusLogKernels;          // a + log(b).

}  // namespace foothill::ops
