#pragma once

#include "core/view.h"
#include "ops/linalg/blas.h"

namespace foothill::ops {

/// out = a b, in the dtype of `out`, to which the two are converted first. They have rank 2 or
/// more, and their batches broadcast to that of `out`, which is contiguous and aligned.
void MultiplyMatrices(const Blas& blas, const View& a, const View& b, const View& out);

}  // namespace foothill::ops
