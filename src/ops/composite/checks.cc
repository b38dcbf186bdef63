#include "ops/composite/checks.h"

#include "engine/array/rules.h"

namespace foothill::ops {

Status CheckReals(std::initializer_list<std::pair<const char*, Scalar>> scalars) {
  for (const auto& [name, scalar] : scalars) FOOTHILL_TRY(CheckReal(name, scalar));
  return {};
}

Status CheckShapes(std::initializer_list<const Operand*> tensors, const Dims& shape) {
  for (const Operand* x : tensors) {
    if (x != nullptr) FOOTHILL_TRY(CheckShape(*x, shape));
  }
  return {};
}

Status CheckAllBroadcastTo(std::initializer_list<const Operand*> tensors, const Dims& shape) {
  for (const Operand* x : tensors) {
    if (x != nullptr) FOOTHILL_TRY(CheckBroadcastsTo(*x, shape));
  }
  return {};
}

Status CheckCount(const Operand& x, int64_t count) {
  if (x.count() == count) return {};
  return InvalidParam("{} must have {} element{}", x.Describe(), count, count == 1 ? "" : "s");
}

}  // namespace foothill::ops
