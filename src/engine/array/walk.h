#pragma once

#include <array>

#include "core/shape.h"

namespace foothill {

/// A row-major walk through `kOperands` arrays at once. Neighbouring axes that all of them cross
/// evenly become one, which does not change the order.
template <int kOperands>
class Walk {
 public:
  using Offsets = std::array<int64_t, kOperands>;

  struct Axis {
    int64_t size = 1;
    Offsets strides{};
  };

  /// Adds an axis inside the others.
  void Add(int64_t size, const Offsets& strides) {
    if (size == 1) return;
    bool merges = !axes.empty();
    for (int i = 0; i < kOperands && merges; ++i) {
      merges = axes.back().strides[i] == strides[i] * size;
    }
    if (merges) {
      axes.back() = {axes.back().size * size, strides};
    } else {
      axes.push_back({size, strides});
    }
  }

  /// Of size 1 if there is none.
  Axis innermost() const { return axes.empty() ? Axis() : axes.back(); }

  Axis TakeInnermost() {
    const Axis axis = innermost();
    if (!axes.empty()) axes.erase(axes.size() - 1);
    return axis;
  }

  int64_t count() const {
    int64_t product = 1;
    for (const Axis& axis : axes) product *= axis.size;
    return product;
  }

  Offsets OffsetsOf(int64_t position) const {
    Offsets offsets{};
    for (int axis = axes.size() - 1; axis >= 0; --axis) {
      const int64_t index = axis == 0 ? position : position % axes[axis].size;
      if (axis > 0) position /= axes[axis].size;
      for (int i = 0; i < kOperands; ++i) offsets[i] += index * axes[axis].strides[i];
    }
    return offsets;
  }

  InlineVector<Axis, 2 * kMaxRank> axes;  // Outermost first. An operator may split each in two.
};

/// A contiguous array as [outer, length, inner], around one of its axes.
struct AroundAxis {
  AroundAxis(const Dims& shape, int axis)
      : outer(ElementCount(Part(shape, 0, axis))),
        length(shape[axis]),
        inner(ElementCount(Part(shape, axis + 1, shape.size()))) {}

  int64_t outer;
  int64_t length;
  int64_t inner;
};

}  // namespace foothill
