#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "core/shape.h"

namespace foothill {

/// No view reaches further than this, so sums of a few byte offsets cannot overflow.
inline constexpr int64_t kMaxViewBytes = int64_t{1} << 56;

/// Elements in someone else's memory.
struct View {
  std::byte* data = nullptr;  // The element at index 0 of every axis.
  DType dtype = DType::kFloat;
  Dims shape;
  Dims strides;  // In elements; zero and negative are allowed.

  static View Contiguous(void* data, DType dtype, const Dims& shape) {
    return {static_cast<std::byte*>(data), dtype, shape, ContiguousStrides(shape)};
  }

  int rank() const { return shape.size(); }
  int64_t count() const { return ElementCount(shape); }

  /// Row-major, with no gaps.
  bool IsContiguous() const {
    uint64_t expected = 1;
    for (int axis = rank() - 1; axis >= 0; expected *= shape[axis--]) {
      if (shape[axis] != 1 && static_cast<uint64_t>(strides[axis]) != expected) return false;
    }
    return true;
  }

  /// Whether the elements lie where their C++ type could.
  bool IsAligned() const {
    return (reinterpret_cast<uintptr_t>(data) & (SizeOf(RealOf(dtype)) - 1)) == 0;
  }

  /// The stride along `axis` when the view is broadcast to `to_rank` axes.
  int64_t BroadcastStride(int axis, int to_rank) const {
    const int own = axis - (to_rank - rank());
    return own < 0 || shape[own] == 1 ? 0 : strides[own];
  }

  /// The view repeated to fill `to`, which its shape must broadcast to.
  View BroadcastTo(const Dims& to) const;

  /// The view with size 1 along every axis on which it only repeats itself.
  View Distinct() const;

  /// Indices [start, start + size) of `axis`.
  View Slice(int axis, int64_t start, int64_t size) const;
};

}  // namespace foothill
