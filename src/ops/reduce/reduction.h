// The one way in which axes are reduced. It takes the values along rows or down columns, whichever
// suits their layout; reducer.h says why that does not change the result.
#pragma once

#include <optional>

#include "engine/array/array.h"
#include "engine/array/walk.h"
#include "engine/operand.h"
#include "ops/reduce/bands.h"
#include "ops/reduce/mapping.h"
#include "ops/reduce/reducer.h"

namespace foothill::ops {

struct ReduceOptions {
  const Mapping* mapping = nullptr;
  const Array* centers = nullptr;  // Doubles, in the order of the states.
  double parameter = 0;
  Array* indices =
      nullptr;  // For an extreme: gets its first position on the one axis, in that order too.
};

class Reduction {
 public:
  /// The values count as converted to `dtype`. The axes that stay must not be empty.
  Reduction(const View& input, AxisSet axes, DType dtype);
  Reduction(const View& input, AxisSet axes) : Reduction(input, axes, input.dtype) {}

  /// For an input that may have a producer.
  Reduction(const Operand& input, AxisSet axes, DType dtype)
      : Reduction(static_cast<const View&>(input), axes, dtype) {
    producer_ = input.producer;
  }
  Reduction(const Operand& input, AxisSet axes) : Reduction(input, axes, input.dtype) {}

  /// The number of results, and of values for each.
  int64_t count() const { return count_; }
  int64_t length() const { return length_; }

  /// A state for each result, in an order that the input's strides decide.
  Array Run(Measure measure, const ReduceOptions& options = {}) const;

  /// Run for kSum or kNanSum, over `divisor` if the values are floating. No partial sum overflows.
  Array Sums(Measure measure = Measure::kSum, double divisor = 1) const;

  /// Run for kProduct. No partial product overflows or underflows.
  Array Products() const;

  /// Anything in that order, as a view with the input's shape, but size 1 on the reduced axes.
  View Shaped(const View& states) const;

  /// Converts it into a contiguous output.
  void Store(const View& states, const View& out) const;

 private:
  class Pass;

  std::optional<Bands> bands_;
  View input_;
  const Producer* producer_ = nullptr;
  DType dtype_;
  View results_;  // Only a shape and strides.
  Walk<1> kept_;  // Strides are in bytes.
  Walk<1> reduced_;
  int64_t count_ = 1;
  int64_t length_ = 1;
};

/// The elements of a contiguous array of doubles, or the parts of complex ones.
inline std::span<double> Doubles(const View& array) {
  return {array.As<double>(),
          static_cast<size_t>(array.count() * (IsComplex(array.dtype) ? 2 : 1))};
}

}  // namespace foothill::ops
