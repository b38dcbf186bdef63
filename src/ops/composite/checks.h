// Checks of several arguments at once, for composite operators.
#pragma once

#include "engine/operator.h"

namespace foothill::ops {

Status CheckReals(std::initializer_list<std::pair<const char*, Scalar>> scalars);

/// Each that is not null.
Status CheckShapes(std::initializer_list<const Operand*> tensors, const Dims& shape);
Status CheckAllBroadcastTo(std::initializer_list<const Operand*> tensors, const Dims& shape);

Status CheckCount(const Operand& x, int64_t count);

}  // namespace foothill::ops
