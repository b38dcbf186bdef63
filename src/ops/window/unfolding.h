#pragma once

#include "engine/product/factor.h"
#include "ops/window/windows.h"

namespace foothill::ops {

/// An input as a matrix, with a row for each tap of each channel and a column for each window.
class Unfolding {
 public:
  /// `images` is [batch, channels, ...], at any strides and alignment. The padding is 0.
  Unfolding(const View& images, const Windows& windows);

  /// Writes a block of that matrix, row-major and in the input's dtype. Its rows start `pitch`
  /// elements apart.
  void Write(int64_t item, Stretch rows, Stretch cols, std::byte* out, int64_t pitch) const;

  int64_t taps() const { return axes_[0].kernel * axes_[1].kernel * axes_[2].kernel; }
  int64_t cols() const { return axes_[0].out * axes_[1].out * axes_[2].out; }
  const View& images() const { return images_; }

  /// Whether the matrix is the input itself.
  bool IsPlain() const;

 private:
  template <int kSize>
  void WriteAs(int64_t item, Stretch rows, Stretch cols, std::byte* out, int64_t pitch) const;

  std::array<WindowAxis, Windows::kMostAxes> axes_;
  View images_;  // With all three axes.
};

}  // namespace foothill::ops
