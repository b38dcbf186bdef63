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

View View::Slice(int axis, int64_t start, int64_t size) const {
  View result = *this;
  result.data += start * strides[axis] * SizeOf(dtype);
  result.shape[axis] = size;
  return result;
}

}  // namespace foothill
