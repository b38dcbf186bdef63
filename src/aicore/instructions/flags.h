#pragma once

#include "aicore/machine/core.h"

namespace foothill::aicore {

/// Reports the flags and modes that a block has left behind.
void CheckLeftovers(Core& core);

}  // namespace foothill::aicore
