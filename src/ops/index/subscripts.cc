#include "ops/index/subscripts.h"

namespace foothill::ops {

Status ShapeOfSlices(const Dims& table, AxisSet indexed, const Dims& index_shape, int position,
                     Dims& shape) {
  shape = {};
  for (int axis = 0; axis < table.size(); ++axis) {
    if (!indexed[axis]) shape.push_back(table[axis]);
  }
  if (shape.size() + index_shape.size() > kMaxRank) {
    return InvalidParam(
        "the indexed part of `self` must have rank {} or less, but indices of shape {} in shape {} "
        "give rank {}",
        kMaxRank, ToString(index_shape), ToString(table), shape.size() + index_shape.size());
  }
  for (const int64_t size : index_shape) shape.insert(position++, size);
  return {};
}

Status CheckIndexFits(const NamedView& index, const NamedView& other, int axis) {
  if (index.count() == 0) return {};
  const Dims own = index.AtLeast1D().shape;
  const Dims room = other.AtLeast1D().shape;
  if (own.size() != room.size()) {
    return InvalidParam("{} must have the rank of {}", index.Describe(), other.Describe());
  }
  for (int i = 0; i < own.size(); ++i) {
    if (i == axis || own[i] <= room[i]) continue;
    return InvalidParam("{} must be no larger than {} along axis {}", index.Describe(),
                        other.Describe(), i);
  }
  return {};
}

Status Subscripts::Resolve(const ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const NamedView> indices = call.tensors.List("indices");
  if (std::ssize(indices) > self.rank()) {
    return InvalidParam("`indices` must have at most one tensor for each axis of {}, but has {}",
                        self.Describe(), indices.size());
  }
  int last = -1;
  for (const NamedView& index : indices) {
    if (index.count() == 0) continue;
    FOOTHILL_TRY(CheckDType(index, {DType::kInt32, DType::kInt64}));
    const std::optional<Dims> joint = Broadcast(index_shape_, index.shape);
    if (!joint) {
      return InvalidParam("{} must broadcast with shape {}, that of the indices before it",
                          index.Describe(), ToString(index_shape_));
    }
    index_shape_ = *joint;
    // The indices' axes take the place of neighbouring axes, and otherwise come first.
    position_ = last < 0 ? index.item : last + 1 == index.item ? position_ : 0;
    last = index.item;
    indexed_.set(last);
  }
  return ShapeOfSlices(self.shape, indexed_, index_shape_, position_, shape_);
}

Status Subscripts::Read(const Tensors& t, std::vector<Array>& memory,
                        std::vector<AxisIndex>& indices) const {
  for (const NamedView& index : t.List("indices")) {
    if (!indexed_[index.item]) continue;
    FOOTHILL_TRY(ReadIndices(index, t["self"].shape[index.item], Negatives::kFromEnd,
                             memory.emplace_back()));
    indices.push_back({index.item, memory.back()});
  }
  return {};
}

}  // namespace foothill::ops
