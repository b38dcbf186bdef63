#include "ops/window/unfolding.h"

#include <cstring>

namespace foothill::ops {
namespace {

/// The first window whose tap lies in the input, and the one after the last.
std::pair<int64_t, int64_t> WindowsWithin(const WindowAxis& axis, int64_t tap) {
  const int64_t start = axis.Source(0, tap);
  const auto windows_below = [&](int64_t place) {
    return std::clamp<int64_t>(
        axis.stride == 1 ? place - start : CeilDiv(place - start, axis.stride), 0, axis.out);
  };
  return {windows_below(0), windows_below(axis.in)};
}

/// Runs are short, so this does without the C library.
template <int kSize>
[[gnu::always_inline]] inline void CopyRun(const std::byte* from, int64_t step, std::byte* to,
                                           int64_t count) {
  constexpr int64_t kPiece = 16;
  const int64_t last = count * kSize - kPiece;
  if (step == kSize && last >= 0) {
    for (int64_t at = 0; at < last; at += kPiece) std::memcpy(to + at, from + at, kPiece);
    std::memcpy(to + last, from + last, kPiece);
    return;
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kSize, from + i * step, kSize);
}

}  // namespace

Unfolding::Unfolding(const View& images, const Windows& windows)
    : axes_(windows.axes), images_(images) {
  while (images_.rank() < 2 + Windows::kMostAxes) images_ = images_.WithAxis(2);
}

bool Unfolding::IsPlain() const {
  const auto keeps = [](const WindowAxis& axis) {
    return axis.kernel == 1 && axis.stride == 1 && axis.before == 0 && axis.in == axis.out;
  };
  return std::ranges::all_of(axes_, keeps) && images_.At(0, 0).At(0, 0).IsContiguous();
}

template <int kSize>
void Unfolding::WriteAs(int64_t item, Stretch rows, Stretch cols, std::byte* out,
                        int64_t pitch) const {
  const auto [deep, tall, wide] = axes_;
  const Dims& strides = images_.strides;
  const int64_t step = wide.stride * strides[4] * kSize;
  const int64_t first_line = cols.first / wide.out;
  const std::array<int64_t, 3> start = {first_line / tall.out, first_line % tall.out,
                                        cols.first % wide.out};
  int64_t channel = rows.first / taps();
  std::array<int64_t, 3> tap = {rows.first % taps() / wide.kernel / tall.kernel,
                                rows.first / wide.kernel % tall.kernel, rows.first % wide.kernel};
  if (pitch == cols.count) std::memset(out, 0, rows.count * pitch * kSize);
  for (int64_t row = 0; row < rows.count; ++row, out += pitch * kSize) {
    if (pitch != cols.count) std::memset(out, 0, cols.count * kSize);
    const auto [lowest, highest] = WindowsWithin(wide, tap[2]);
    auto [z, y, x] = start;
    // `at` is where window 0 of each line would be.
    for (int64_t at = -x; at < cols.count; at += wide.out, x = 0) {
      const int64_t layer = deep.Source(z, tap[0]);
      const int64_t line = tall.Source(y, tap[1]);
      const int64_t from = std::max(x, lowest);
      const int64_t to = std::min(highest, cols.count - at);
      if (layer >= 0 && layer < deep.in && line >= 0 && line < tall.in && from < to) {
        const int64_t offset = item * strides[0] + channel * strides[1] + layer * strides[2] +
                               line * strides[3] + wide.Source(from, tap[2]) * strides[4];
        CopyRun<kSize>(images_.data + offset * kSize, step, out + (at + from) * kSize, to - from);
      }
      if (++y == tall.out) y = 0, ++z;
    }
    int axis = 2;
    while (axis >= 0 && ++tap[axis] == axes_[axis].kernel) tap[axis--] = 0;
    if (axis < 0) ++channel;
  }
}

void Unfolding::Write(int64_t item, Stretch rows, Stretch cols, std::byte* out,
                      int64_t pitch) const {
  switch (SizeOf(images_.dtype)) {
    case 1:
      return WriteAs<1>(item, rows, cols, out, pitch);
    case 2:
      return WriteAs<2>(item, rows, cols, out, pitch);
    case 4:
      return WriteAs<4>(item, rows, cols, out, pitch);
    default:
      return WriteAs<8>(item, rows, cols, out, pitch);
  }
}

}  // namespace foothill::ops
