#include "ops/index/selection.h"

#include "engine/array/walk.h"

namespace foothill::ops {
namespace {

Walk<1> WalkOfAxes(const View& table, const AxisIndex& own) {
  Walk<1> walk;
  for (int axis = own.axis; axis < own.axis + own.axes; ++axis) {
    walk.Add(table.shape[axis], {table.strides[axis]});
  }
  return walk;
}

}  // namespace

Selection Selection::Part(const Box& box) const {
  Selection part = *this;
  part.shape = box.shape;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!IsFree(axis)) continue;
    part.table = part.table.Slice(table_axes[axis], box.start[axis], box.shape[axis]);
  }
  for (AxisIndex& own : part.indices) own.index = own.index.Shown(box.Of(own.index));
  return part;
}

Dims Selection::VaryingShape() const {
  Dims varying = shape;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const auto changes = [&](const AxisIndex& own) { return own.index.strides[axis] != 0; };
    if (std::ranges::none_of(indices, changes)) varying[axis] = 1;
  }
  return varying;
}

Array Selection::Offsets(const Dims& varying) const {
  Array offsets(DType::kInt64, varying);
  auto* const sums = offsets.As<int64_t>();
  const int64_t count = offsets.count();
  std::fill_n(sums, count, 0);
  for (const AxisIndex& own : indices) {
    View index = own.index;
    index.shape = varying;
    const Array dense = Array::Dense(index, DType::kInt64);
    const Walk<1> walk = WalkOfAxes(table, own);
    const auto add = [&](int64_t cost, auto offset_of) {
      ParallelFor(count, ThreadsForElements(count, cost), [&](int64_t begin, int64_t end) {
        const int64_t size = walk.count();
        const int64_t* const positions = dense.As<int64_t>();
        for (int64_t i = begin; i < end; ++i) {
          sums[i] += offset_of(positions[i] + (positions[i] < 0 ? size : 0));
        }
      });
    };
    if (walk.axes.size() > 1) {
      add(100, [&](int64_t position) { return walk.OffsetsOf(position)[0]; });
    } else {
      add(16, [stride = walk.innermost().strides[0]](int64_t at) { return at * stride; });
    }
  }
  return offsets;
}

std::optional<int64_t> Selection::OnlyStride() const {
  if (indices.size() != 1 || indices[0].index.has_negatives) return std::nullopt;
  const Walk<1> walk = WalkOfAxes(table, indices[0]);
  return walk.axes.size() <= 1 ? std::optional(walk.innermost().strides[0]) : std::nullopt;
}

Selection SelectAlong(const View& table, int axis, const CheckedIndex& index) {
  Selection selection{table, index.shape, {}, {{axis, 1, index}}};
  for (int own = 0; own < table.rank(); ++own) {
    selection.table_axes.push_back(own == axis ? Selection::kDecided : own);
    if (own != axis) selection.table.shape[own] = index.shape[own];
  }
  return selection;
}

Selection SelectSlices(const View& table, std::span<const AxisIndex> indices,
                       const Dims& index_shape, int position) {
  Selection selection;
  selection.table = table;
  for (int axis = 0; axis < table.rank(); ++axis) {
    const auto covers = [&](const AxisIndex& own) {
      return axis >= own.axis && axis < own.axis + own.axes;
    };
    if (std::ranges::any_of(indices, covers)) continue;
    selection.shape.push_back(table.shape[axis]);
    selection.table_axes.push_back(axis);
  }
  for (const int64_t size : index_shape) {
    selection.shape.insert(position, size);
    selection.table_axes.insert(position++, Selection::kDecided);
  }
  for (const AxisIndex& own : indices) {
    View index = own.index;
    for (int axis = position; axis < selection.shape.size(); ++axis) {
      index = index.WithAxis(index.rank());
    }
    selection.indices.push_back(
        {own.axis, own.axes, own.index.Shown(index.BroadcastTo(selection.shape))});
  }
  return selection;
}

Selection SelectSlices(const View& table, int axis, const CheckedIndex& index) {
  const AxisIndex only{axis, 1, index};
  return SelectSlices(table, {&only, 1}, index.shape, axis);
}

Selection SelectElements(const View& table, const CheckedIndex& positions) {
  const AxisIndex only{0, table.rank(), positions};
  return SelectSlices(table, {&only, 1}, positions.shape, 0);
}

}  // namespace foothill::ops
