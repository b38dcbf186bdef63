#pragma once

#include "engine/array/walk.h"
#include "engine/fusion/compiler.h"

namespace foothill {

/// The row-major elements of a fused sweep's one result, computed a range at a time. Any number of
/// threads may ask for them.
class Producer {
 public:
  /// `sum` may be null. All arguments must outlive this.
  Producer(const View& result, Operands leaves, const CompiledSweep& values,
           const CompiledSweep* sum);

  /// The work for each element. See LoopOptions.
  int cost() const { return values_.cost; }

  void Write(int64_t first, int64_t count, std::byte* to) const;

  /// Cuts the range from `first` into rows, and gives each Routine::kSumLanes lanes. Lane i gets
  /// the sum of the row's elements i, i + kSumLanes and so on, but for a few at its end. Returns
  /// how many of each row it has added, which is 0 if it cannot take these rows.
  int64_t SumRows(int64_t first, int64_t length, int64_t rows, double* lanes) const;

 private:
  using Leaves = Walk<kMaxLoopOperands - 1>;

  /// Of the elements from `first` on, for a kernel that takes the leaves as they lie.
  Strip StripAt(int64_t first, int64_t count, const Program& program) const;

  DType dtype_;
  Operands leaves_;
  const CompiledSweep& values_;
  const CompiledSweep* sum_;
  Leaves walk_;  // Strides are in bytes.
  Leaves::Axis run_;
  uint32_t repeated_ = 0;
  bool is_direct_ = true;  // Along a run, each leaf is packed or repeats.
};

}  // namespace foothill
