#include "core/view.h"

namespace foothill {

View View::BroadcastTo(const Dims& to) const {
  View result{data, dtype, to, {}};
  for (int axis = 0; axis < to.size(); ++axis) {
    result.strides.push_back(BroadcastStride(axis, to.size()));
  }
  return result;
}

View View::Distinct() const {
  View result = *this;
  for (int axis = 0; axis < rank(); ++axis) {
    if (strides[axis] == 0 && shape[axis] > 1) result.shape[axis] = 1;
  }
  return result;
}

View View::Slice(int axis, int64_t start, int64_t size, int64_t step) const {
  View result = *this;
  result.shape[axis] = size;
  if (result.count() == 0) return result;  // Its data may be null, and its strides anything.
  result.data += start * strides[axis] * SizeOf(dtype);
  if (size > 1) result.strides[axis] *= step;
  return result;
}

View View::At(int axis, int64_t index) const {
  View result = Slice(axis, index, 1);
  result.shape.erase(axis);
  result.strides.erase(axis);
  return result;
}

View View::WithAxis(int axis) const {
  View result = *this;
  result.shape.insert(axis, 1);
  result.strides.insert(axis, 0);
  return result;
}

View View::Permuted(const Dims& order) const {
  View result{data, dtype, {}, {}};
  for (const int64_t axis : order) {
    result.shape.push_back(shape[axis]);
    result.strides.push_back(strides[axis]);
  }
  return result;
}

View View::Moved(int from, int to) const {
  Dims order;
  for (int axis = 0; axis < rank(); ++axis) {
    if (axis != from) order.push_back(axis);
  }
  order.insert(to, from);
  return Permuted(order);
}

View View::ComplexPart(int part) const {
  View result{data, RealOf(dtype), shape, strides};
  if (count() == 0) return result;
  result.data += part * SizeOf(result.dtype);
  for (int64_t& stride : result.strides) stride *= 2;
  return result;
}

}  // namespace foothill
