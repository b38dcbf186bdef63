// Moves values to and from the elements that a Selection pairs them with.
#pragma once

#include "ops/index/selection.h"

namespace foothill::ops {

/// As the operators' `reduce` numbers them.
enum class Update : uint8_t { kOverwrite, kAdd, kMultiply, kMax, kMin, kMean };

/// How many values an update converts at a time. Such blocks must take turns, so each is large
/// enough for threads to share.
inline constexpr int64_t kUpdatedElements = 1 << 17;

/// `values` has the table's dtype and the selection's shape.
void ReadSelected(const Selection& selection, const View& values);

/// `values` broadcasts, and is converted to the table's dtype, which must not be a half type unless
/// it is overwritten. An element takes its values in row-major order on any number of threads.
/// kMean is not for this function.
void UpdateSelected(const Selection& selection, Update update, const View& values);

}  // namespace foothill::ops
