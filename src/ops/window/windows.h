// Windows that slide over the last axes of a tensor.
#pragma once

#include "engine/operator.h"

namespace foothill::ops {

/// Of a kernel's size, a stride, a dilation and a padding.
inline constexpr int64_t kMaxWindowNumber = INT32_MAX;

struct WindowAxis {
  /// Where a tap of a window lies in the input. Outside it is padding.
  int64_t Source(int64_t window, int64_t tap) const {
    return window * stride + tap * dilation - before;
  }

  int64_t in = 1;
  int64_t out = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;  // It may be negative in the parts of a transposed convolution.
  int64_t before = 0;
  int64_t after = 0;
};

class Windows {
 public:
  static constexpr int kMostAxes = 3;

  Windows() = default;

  /// Over the last `count` axes of `self`.
  Windows(const View& self, int count);

  /// Those that are in use. The others come first, and have one value.
  std::span<WindowAxis> used() { return std::span(axes).last(count_); }

  /// Sets `field` of each axis from an argument, which may have one item for all.
  Status Set(int64_t WindowAxis::*field, const char* name, Integers given, int64_t least);
  Status SetPadding(const char* name, Integers given);

  /// Sets how many windows each axis has. If it `rounds_up`, the last may hang over the padding.
  Status Count(const Operand& self, bool rounds_up = false);

  /// `field` of each axis that is in use.
  Dims Each(int64_t WindowAxis::*field) const;

  std::array<WindowAxis, kMostAxes> axes;

 private:
  int count_ = 0;
};

}  // namespace foothill::ops
