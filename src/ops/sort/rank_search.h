#pragma once

#include "ops/sort/lines.h"

namespace foothill::ops {

struct RankedElement {
  View element;
  int64_t position;  // In row-major order.
};

/// What a stable sort of all of `view` would put at the one place of `ranks`. It reads the values a
/// few times, and keeps only counts.
RankedElement FindRank(const View& view, const Ranks& ranks);

}  // namespace foothill::ops
