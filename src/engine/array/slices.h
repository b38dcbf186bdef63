#pragma once

#include <algorithm>
#include <cstdlib>

#include "core/view.h"

namespace foothill {

/// `view[start:end:step]` along `axis`, as Python reads that. `step` is not 0.
inline View SliceBetween(const View& view, int axis, int64_t start, int64_t end, int64_t step) {
  const int64_t length = view.shape[axis];
  const int64_t lowest = step > 0 ? 0 : -1;
  const auto bounded = [&](int64_t i) {
    return std::clamp(i < 0 ? i + length : i, lowest, length + lowest);
  };
  const int64_t distance = step > 0 ? bounded(end) - bounded(start) : bounded(start) - bounded(end);
  const int64_t size = distance > 0 ? CeilDiv(distance, std::abs(std::max(step, -INT64_MAX))) : 0;
  return view.Slice(axis, bounded(start), size, step);
}

}  // namespace foothill
