#include "engine/axes.h"

#include <cstdlib>

namespace foothill {
namespace {

constexpr int64_t kSmallTile = 256;

bool Continues(const Axis& inner, const Axis& outer, int operands) {
  for (int i = 0; i < operands; ++i) {
    if (outer.strides[i] != inner.strides[i] * inner.size) return false;
  }
  return true;
}

/// An outer axis along which some operand is dense, while the innermost skips lines; or 0.
int FindTransposedAxis(const Axes& axes, int operands) {
  for (int i = 0; i < operands; ++i) {
    if (std::abs(axes[0].strides[i]) < kCacheLine) continue;
    for (int axis = 1; axis < axes.size(); ++axis) {
      const int64_t stride = std::abs(axes[axis].strides[i]);
      if (stride != 0 && stride <= kCacheLine / 4) return axis;
    }
  }
  return 0;
}

}  // namespace

void SimplifyAxes(Axes& axes, std::byte** origins, int operands) {
  const int lead = operands - 1;
  for (Axis& axis : axes) {
    if (axis.strides[lead] >= 0) continue;
    for (int i = 0; i < operands; ++i) {
      origins[i] += axis.strides[i] * (axis.size - 1);
      axis.strides[i] = -axis.strides[i];
    }
  }
  axes.sort([&](const Axis& a, const Axis& b) { return a.strides[lead] < b.strides[lead]; });
  for (int outer = axes.size() - 1; outer > 0; --outer) {
    if (Continues(axes[outer - 1], axes[outer], operands)) {
      axes[outer - 1].size *= axes[outer].size;
      axes.erase(outer);
    }
  }
}

bool ChooseRowAxis(Axes& axes, int operands) {
  while (axes.size() < 2) axes.push_back({1, {}});
  const int transposed = FindTransposedAxis(axes, operands);
  int rows = transposed != 0 ? transposed : 1;
  if (axes[0].size * axes[rows].size < kSmallTile) {
    // Tiles this small cost more to set up than a better order of memory saves.
    for (int axis = 1; axis < axes.size(); ++axis) {
      if (axes[axis].size > axes[rows].size) rows = axis;
    }
  }
  std::rotate(axes.begin() + 1, axes.begin() + rows, axes.begin() + rows + 1);
  return rows == transposed;
}

}  // namespace foothill
