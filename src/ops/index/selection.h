// Every index operator pairs the elements of an array of values with elements of a table, and then
// reads or updates those. A Selection is that pairing.
#pragma once

#include <span>

#include "engine/array/blocks.h"
#include "engine/array/indices.h"

namespace foothill::ops {

/// Row-major positions within `axes` neighbouring axes of a table, from `axis` on.
struct AxisIndex {
  int axis;
  int axes;
  CheckedIndex index;
};

/// Along a free axis of the values, each has its own place in the table. The others are the axes of
/// the indices, which decide the rest.
struct Selection {
  static constexpr int kDecided = -1;

  bool IsFree(int axis) const { return table_axes[axis] != kDecided; }

  /// The selection for a box of the values.
  Selection Part(const Box& box) const;

  /// `shape`, with size 1 along every axis on which no index changes.
  Dims VaryingShape() const;

  /// How many elements of the table the indices move each value, for a `varying` shape that is
  /// VaryingShape() or lies between that and `shape`. They are contiguous INT64.
  Array Offsets(const Dims& varying) const;

  /// If the offsets are just the only index times a stride, that stride.
  std::optional<int64_t> OnlyStride() const;

  View table;
  Dims shape;                                 // Of the values.
  Dims table_axes;                            // For each axis of the values.
  InlineVector<AxisIndex, kMaxRank> indices;  // They have the values' shape.
};

/// Each value has its own place in the table, but for `axis`, where `index` decides.
Selection SelectAlong(const View& table, int axis, const CheckedIndex& index);

/// The values have the table's other axes, and at `position` among them those of the indices,
/// which broadcast to `index_shape`.
Selection SelectSlices(const View& table, std::span<const AxisIndex> indices,
                       const Dims& index_shape, int position);

/// The same for one axis, whose place the axes of `index` take.
Selection SelectSlices(const View& table, int axis, const CheckedIndex& index);

/// By row-major positions.
Selection SelectElements(const View& table, const CheckedIndex& positions);

}  // namespace foothill::ops
