// The element-wise steps of Softmax and LogSumExp. Each computes in `dtype`, which is FLOAT or
// DOUBLE, and broadcasts `a` and `b` to `out`.
#pragma once

#include "core/view.h"

namespace foothill::ops {

inline constexpr int kExpCost = 4;

/// exp(a - b), of the exact difference.
void ExpOfDifference(DType dtype, const View& a, const View& b, const View& out);

void Multiply(DType dtype, const View& a, const View& b, const View& out);

/// a + log(1 + b), in DOUBLE.
void PlusLog1p(const View& a, const View& b, const View& out);

}  // namespace foothill::ops
