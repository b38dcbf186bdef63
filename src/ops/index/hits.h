#pragma once

#include <functional>
#include <vector>

#include "engine/array/indices.h"

namespace foothill::ops {

/// The row-major positions at which a mask is not zero. They take eight times the memory of the
/// mask, so they are found a block at a time.
class Hits {
 public:
  /// `first` is the number of hits before `positions`.
  using Body = std::function<void(const CheckedIndex& positions, int64_t first)>;

  explicit Hits(const View& mask);

  int64_t count() const { return before_.back(); }

  /// `body` may throw.
  void ForEachBlock(const Body& body, bool in_parallel = true) const;

  Array AllPositions() const;

 private:
  Array Truths(int64_t first, int64_t count) const;

  View mask_;
  int threads_;
  std::vector<int64_t> before_;  // The hits before each block, and then all of them.
};

}  // namespace foothill::ops
