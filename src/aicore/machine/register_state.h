#pragma once

#include <vector>

#include "aicore/machine/events.h"

namespace foothill::aicore {

/// A variable that UpdateMask has lowered.
struct LoweredCount {
  uint32_t* variable;
  uint32_t before;
  uint32_t after;
  uintptr_t stack;  // Where that of UpdateMask's caller ended.
};

/// What the Ascend 950's register instructions leave for later ones.
struct RegisterState {
  int open_scopes = 0;
  std::vector<LoweredCount> lowered;  // In this __VEC_SCOPE__.
  RangeMap<Origin> stored;            // In this __VEC_SCOPE__, since the last LocalMemBar.
  int64_t computations = 0;           // The next load or store pays for them.
  int64_t packed_bytes = 0;           // By GatherMask, since ClearSpr.
  int64_t last_packed_bytes = 0;
};

}  // namespace foothill::aicore
