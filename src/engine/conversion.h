#pragma once

#include <initializer_list>
#include <span>

#include "core/dtype.h"
#include "core/inline_vector.h"
#include "engine/kernel.h"
#include "simd/target.h"

namespace foothill {

/// A chain of cast kernels that gives the results of core/convert.h.
class Conversion {
 public:
  /// Converts nothing.
  Conversion() = default;

  /// Converts to each of at most three dtypes in turn, starting from the first.
  Conversion(SimdTarget target, std::initializer_list<DType> dtypes) {
    for (const DType* to = dtypes.begin() + 1; to != dtypes.end(); ++to) {
      if (to[-1] != *to) Append(target, to[-1], *to);
    }
  }

  /// One step that keeps every bit.
  static Conversion Copying(SimdTarget target, DType dtype);

  std::span<const Kernel* const> steps() const { return steps_; }
  bool empty() const { return steps_.empty(); }

  /// The largest element at any point of the chain.
  int WidestSize() const;

  /// Removes the first step.
  const Kernel& TakeFirst();

  /// Converts `count` packed elements. Steps before the last write to `spare[1]`, `spare[0]` and
  /// so on, each with room for the widest form; `from` may be `spare[0]`.
  void Run(std::byte* from, std::byte* to, int64_t count, std::byte* const spare[2],
           bool stream) const;

  /// Like Run, but leaves the result in whichever spare buffer it returns.
  std::byte* RunToSpare(std::byte* from, int64_t count, std::byte* const spare[2]) const;

 private:
  void Append(SimdTarget target, DType from, DType to);

  InlineVector<const Kernel*, 6> steps_;
};

}  // namespace foothill
