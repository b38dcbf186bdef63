// The index space of a loop, put in the order that walks memory best.
#pragma once

#include <cstdint>

#include "core/shape.h"
#include "engine/kernel.h"

namespace foothill {

struct Axis {
  int64_t size;
  int64_t strides[kMaxLoopOperands];  // In bytes, for each operand.
};

/// Innermost first.
using Axes = InlineVector<Axis, kMaxRank>;

/// Reverses and sorts the axes so that the last operand is walked forwards in memory order, and
/// merges neighbours that every operand crosses evenly. `origins` move with reversed axes.
void SimplifyAxes(Axes& axes, std::byte** origins, int operands);

/// Puts second the axis that should form a tile's rows, adding axes of size 1 if there are fewer
/// than two. Returns whether it was chosen because an operand lies transposed.
bool ChooseRowAxis(Axes& axes, int operands);

}  // namespace foothill
