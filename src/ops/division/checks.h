// The check of operators that divide into whole parts. The folder `arithmetic` uses it too.
#pragma once

#include "engine/checks.h"

namespace foothill::ops {

enum class WholePart : uint8_t {
  kFloor,
  kTruncated,
  kRestOfFloor,
  kRestOfTruncated,
  kCommonDivisor
};

Status CheckWholeDivision(Call& call, WholePart part);

/// Hands a checked call on integers to a slow kernel that takes any 64-bit values.
void UseWideDivision(Call& call, WholePart part);

}  // namespace foothill::ops
