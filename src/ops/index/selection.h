// Every index operator pairs the elements of an array of values with elements of a table, and then
// reads or updates those. A Selection is that pairing.
#pragma once

#include <span>

#include "engine/array/array.h"

namespace foothill::ops {

/// Value i goes with element `table[i]`, moved on by `offsets[i] * step` elements.
struct Selection {
  View table;    // With the shape of the values, and stride 0 on the axes that indices decide.
  View offsets;  // INT64, with that shape.
  int64_t step;
  Array memory;  // Of the offsets, if they are not just an index.
};

/// In all of these, an index holds checked INT64 values.
struct AxisIndex {
  int axis;
  View index;
};

/// Each value has its own place in the table, but for `axis`, where `index` decides.
Selection SelectAlong(const View& table, int axis, const View& index);

/// The values have the table's other axes, and at `position` among them those of the indices,
/// which broadcast to `index_shape`.
Selection SelectSlices(const View& table, std::span<const AxisIndex> indices,
                       const Dims& index_shape, int position);

/// The same for one axis, whose place the axes of `index` take.
Selection SelectSlices(const View& table, int axis, const View& index);

/// By row-major positions.
Selection SelectElements(const View& table, const View& positions);

/// The row-major positions at which `mask` is not zero.
Array PositionsOf(const View& mask);

}  // namespace foothill::ops
