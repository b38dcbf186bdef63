#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

/// Key 3 is COMPLEX128, which has no kernel.
enum RealKey : uint64_t { kOfComplex32 = 1, kOfComplex64 = 2, kOfHalf = 4, kOfFloat = 5 };

struct RealTiling {
  opkit::Split split;  // Of the output.
  bool in_place;       // Whether every tile of complex input is whole repeats.
};

void RealKernel(uint8_t* input, uint8_t* output, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
