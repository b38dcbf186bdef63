#pragma once

#include <algorithm>

#include "core/view.h"

namespace foothill {

/// Elements that stay in the second-level cache, at any dtype.
inline constexpr int64_t kSlabElements = 32 << 10;

/// Cuts a shape into boxes of at most `most` elements, so that converting an operand takes no more
/// memory than one of them. Outer axes are cut first: the slabs follow in row-major order. The axes
/// in `whole` are never cut, even if that leaves a slab larger.
class Slabs {
 public:
  explicit Slabs(const Dims& shape, int64_t most = kSlabElements, AxisSet whole = {})
      : shape_(shape), steps_(shape), largest_(ElementCount(shape)) {
    for (int axis = 0; axis < shape.size() && largest_ > most; ++axis) {
      if (whole[axis]) continue;
      largest_ /= shape[axis];
      steps_[axis] = std::max<int64_t>(most / largest_, 1);
      largest_ *= steps_[axis];
      count_ *= CeilDiv(shape[axis], steps_[axis]);
    }
  }

  int64_t count() const { return count_; }

  /// The elements of the largest slab.
  int64_t largest() const { return largest_; }

  /// A slab of any view that has the shape's sizes on the axes that are cut.
  View Of(View view, int64_t slab) const {
    for (int axis = shape_.size() - 1; axis >= 0; --axis) {
      if (steps_[axis] == shape_[axis]) continue;
      const int64_t pieces = CeilDiv(shape_[axis], steps_[axis]);
      const int64_t start = slab % pieces * steps_[axis];
      view = view.Slice(axis, start, std::min(steps_[axis], shape_[axis] - start));
      slab /= pieces;
    }
    return view;
  }

 private:
  Dims shape_;
  Dims steps_;
  int64_t largest_;
  int64_t count_ = 1;
};

}  // namespace foothill
