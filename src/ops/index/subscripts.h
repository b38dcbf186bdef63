// The rules for indices that reading and writing share.
#pragma once

#include "engine/array/indices.h"
#include "engine/array/rules.h"
#include "ops/index/selection.h"

namespace foothill::ops {

/// `table` without the axes `indexed`, and with `index_shape` at `position` among the rest.
Status ShapeOfSlices(const Dims& table, AxisSet indexed, const Dims& index_shape, int position,
                     Dims& shape);

/// For Gather and Scatter: `index` has the rank of `other`, and is no larger, except along `axis`.
Status CheckIndexFits(const NamedView& index, const NamedView& other, int axis = -1);

/// The call's list `indices`, as in `self[indices]`.
class Subscripts {
 public:
  Status Resolve(const ArrayCall& call);

  /// Of `self[indices]`.
  const Dims& shape() const { return shape_; }

  /// Checks the values. `memory` keeps what `indices` shows.
  Status Read(const Tensors& t, std::vector<Array>& memory, std::vector<AxisIndex>& indices) const;

  Selection In(const View& table, std::span<const AxisIndex> indices) const {
    return SelectSlices(table, indices, index_shape_, position_);
  }

 private:
  AxisSet indexed_;
  Dims index_shape_;
  int position_ = 0;
  Dims shape_;
};

}  // namespace foothill::ops
