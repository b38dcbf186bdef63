#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

enum PolarKey : uint64_t {
  kSameShapes = 1,
  kGathered = 2,        // An operand is broadcast from UB.
  kInnerBroadcast = 3,  // Every tile has the same angles.
};

struct PolarTiling {
  opkit::Split split;
  opkit::InputLayout length;
  opkit::InputLayout angle;
  int64_t routine_scratch;  // The bytes that Sin and Cos get.
};

void PolarKernel(uint8_t* input, uint8_t* angle, uint8_t* out, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
