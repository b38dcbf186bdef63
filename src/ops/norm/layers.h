// The checks that a norm layer and its gradient share.
#pragma once

#include "engine/operator.h"

namespace foothill::ops {

/// `kept` becomes the shape of `self` with those sizes as 1.
Status ResolveLastAxes(const Operand& self, const char* name, Integers sizes, Dims& kept);

/// `stated` has `N`, `C` and `HxW`.
Status CheckGroups(const Operand& self, const Dims& stated, int64_t groups);

}  // namespace foothill::ops
