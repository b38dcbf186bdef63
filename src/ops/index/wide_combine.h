// Products and means of scattered values, whose running results may leave the table's dtype.
#pragma once

#include <functional>

#include "ops/index/combine.h"

namespace foothill::ops {

/// Takes values for a part of a selection. They broadcast to it.
using Sink = std::function<void(const Selection& part, const View& values)>;

/// Hands all of a selection's values to a sink, in order.
using Feed = std::function<void(const Selection&, const Sink&)>;

/// A product of floating values, or a mean, with nothing lost to the range. It takes one value at a
/// time, and up to 64 bytes for each element of the table. A mean of integers rounds down.
void CombineWidely(const Selection& selection, const Combination& how, const Feed& feed);

}  // namespace foothill::ops
