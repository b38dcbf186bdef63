#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

struct ComplexTiling {
  opkit::Split split;
};

void ComplexKernel(uint8_t* real, uint8_t* imag, uint8_t* out, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
