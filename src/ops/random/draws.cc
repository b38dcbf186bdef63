#include "ops/random/draws.h"

#include "engine/array/indices.h"

namespace foothill::ops {

PerElement::PerElement(const NamedView* tensor, double number, const Dims& shape) {
  if (tensor == nullptr) {
    values_ = Array(DType::kDouble, {});
    *values_.As<double>() = number;
    return;
  }
  step_ = tensor->count() == 1 ? 0 : 1;
  values_ = Array::Dense(step_ == 0 ? View(*tensor) : tensor->BroadcastTo(shape), DType::kDouble);
}

Status CheckValues(const NamedView& view, double lowest, double highest, const char* rule) {
  const Array distinct = Array::Dense(view.Distinct(), DType::kDouble);
  for (int64_t i = 0, count = distinct.count(); i < count; ++i) {
    const double x = distinct.As<double>()[i];
    if (x >= lowest && x <= highest) continue;
    if (view.rank() == 0) return InvalidParam("{} must be {}, but is {}", view.Label(), rule, x);
    return InvalidParam("{} must be {}, but has {} at {}", view.Label(), rule, x,
                        ToString(Unravel(i, distinct.shape)));
  }
  return {};
}

Status CheckShapeKnown(const NamedView& out) {
  if (!out.is_open) return {};
  return InvalidParam("{} must have a shape and a dtype, since no input gives them, but is open",
                      out.Label());
}

}  // namespace foothill::ops
