#include "ops/reduce/bands.h"

#include <cstdlib>

#include "engine/kernel.h"
#include "ops/reduce/reducer.h"

namespace foothill::ops {

bool Bands::AreNeeded(const View& input, AxisSet axes) {
  int64_t innermost = 0;
  int64_t smallest = INT64_MAX;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input.shape[axis] == 1) continue;
    if (input.strides[axis] == 0) return false;  // A copy could be far larger than the input.
    if (!axes[axis]) continue;
    innermost = std::abs(input.strides[axis]) * SizeOf(input.dtype);
    smallest = std::min(smallest, innermost);
  }
  return input.count() > kChunk && innermost >= kCacheLine && smallest < kCacheLine;
}

Bands::Bands(const View& input, AxisSet axes) : input_(input) {
  constexpr int64_t kBandBytes = 1 << 20;
  while (!axes[axis_] || input.shape[axis_] == 1) ++axis_;
  for (int axis = axis_ + 1; axis < input.rank(); ++axis) {
    if (axes[axis]) step_ *= input.shape[axis];
  }
  // A band is several cache lines thick, since those at its edges are read twice.
  const int size = SizeOf(input.dtype);
  const int64_t thickness =
      std::max<int64_t>(kBandBytes / (input.count() / input.shape[axis_]), 4 * kCacheLine) / size;
  const int64_t chunks = CeilDiv(std::min(thickness, input.shape[axis_]) * step_, kChunk);
  Dims shape = input.shape;
  shape[axis_] = CeilDiv(chunks * kChunk, step_) + 1;
  if (2 * shape[axis_] > input.shape[axis_]) {
    copy_ = Array::Copy(input, input.dtype);
  } else {
    copy_ = Array(input.dtype, shape);
    chunks_ = chunks;
  }
}

int64_t Bands::Load(int64_t first) const {
  if (copy_.shape == input_.shape) return 0;
  const int64_t start = first * kChunk / step_;
  const int64_t count = std::min(copy_.shape[axis_], input_.shape[axis_] - start);
  CopyView(input_.Slice(axis_, start, count), copy_.Slice(axis_, 0, count));
  return start * step_;
}

}  // namespace foothill::ops
