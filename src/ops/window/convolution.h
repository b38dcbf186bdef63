#pragma once

#include "ops/window/windows.h"

namespace foothill::ops {

/// The arguments of a convolution that are no tensors.
struct Sliding {
  Integers stride;
  Integers padding;
  Integers dilation;
  bool transposed;
  Integers output_padding;
  int64_t groups;
};

/// Checks a convolution, and gives its windows and the shape of its result.
Status ResolveConvolution(const Operand& self, const Operand& weight, const Sliding& sliding,
                          Windows& windows, Dims& shape);

}  // namespace foothill::ops
