#pragma once

#include "engine/array/array.h"

namespace foothill::ops {

/// A row-major copy of an input whose reduced axes lie in the wrong order. It holds one band of the
/// outermost of them at a time, unless that would save little.
class Bands {
 public:
  /// Whether row-major order would take one value from each line of a large array.
  static bool AreNeeded(const View& input, AxisSet axes);

  Bands(const View& input, AxisSet axes);

  /// The copy's strides and data, with the input's shape.
  View view() const { return {copy_.data, copy_.dtype, input_.shape, copy_.strides}; }

  /// How many chunks of each result one band has.
  int64_t chunks() const { return chunks_; }

  /// Copies the band that starts at chunk `first`. Returns the position among a result's values at
  /// which the copy starts.
  int64_t Load(int64_t first) const;

 private:
  View input_;
  int axis_ = 0;
  int64_t step_ = 1;  // Values of one result at each index of that axis.
  int64_t chunks_ = INT64_MAX;
  Array copy_;
};

}  // namespace foothill::ops
