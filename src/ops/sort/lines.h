// The one way in which values are put in order.
#pragma once

#include "core/view.h"

namespace foothill::ops {

/// Which places of a sorted line are wanted.
struct Ranks {
  enum class Rule : uint8_t { kGiven, kMedian, kMedianOfNumbers };

  int64_t first = 0;
  int64_t count = 1;
  Rule rule = Rule::kGiven;  // A median is one place.
  bool descending = false;
};

/// Sorts each line along the last axis of `lines`, stably and with NaN as the largest value. The
/// outputs have its shape but for that axis, which has size `ranks.count`. Either may be null.
void SortLines(const View& lines, const Ranks& ranks, const View* values, const View* indices);

}  // namespace foothill::ops
