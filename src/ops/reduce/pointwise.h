// The element-wise steps of Softmax, LogSumExp and the norms. Each computes in `dtype`, which is
// FLOAT or DOUBLE, and broadcasts `a` and `b` to `out`.
#pragma once

#include "core/view.h"

namespace foothill::ops {

inline constexpr int kExpCost = 4;

/// exp(a - b), of the exact difference.
void ExpOfDifference(DType dtype, const View& a, const View& b, const View& out);

void Multiply(DType dtype, const View& a, const View& b, const View& out);

/// In place, of DOUBLE values.
void TakeRoots(const View& values);

/// a + log(1 + b), in DOUBLE.
void PlusLog1p(const View& a, const View& b, const View& out);

}  // namespace foothill::ops
