#pragma once

#include "engine/operand.h"

namespace foothill::ops {

/// Prelu's `weight`, so that it broadcasts to `self`.
Status ResolveSlopes(const Operand& self, const Operand& weight, Operand& slopes);

}  // namespace foothill::ops
