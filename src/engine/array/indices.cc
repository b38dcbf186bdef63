#include "engine/array/indices.h"

#include "engine/array/parallel.h"

namespace foothill {
namespace {

/// Whether all values are in [0, size). It needs no 64-bit comparison, which older vectors lack.
bool AreAllBelow(std::span<const int64_t> values, int64_t size) {
  std::atomic<bool> all = true;
  const auto run = [&](int64_t begin, int64_t end) {
    const auto last = static_cast<uint64_t>(size - 1);
    uint64_t signs = 0;
    for (int64_t i = begin; i < end; ++i) signs |= values[i] | (last - values[i]);
    if (signs >> 63 != 0) all.store(false, std::memory_order_relaxed);
  };
  ParallelFor(std::ssize(values), ThreadsForElements(std::ssize(values), 8), run);
  return all;
}

}  // namespace

Dims Unravel(int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int axis = shape.size() - 1; axis >= 0; position /= shape[axis--]) {
    index[axis] = position % shape[axis];
  }
  return index;
}

Status ReadIndices(const NamedView& index, int64_t size, Negatives negatives, Array& indices) {
  const View distinct = index.Distinct();
  const auto values = [&] { return std::span(indices.As<int64_t>(), distinct.count()); };
  indices = Array::Dense(distinct, DType::kInt64);
  if (!AreAllBelow(values(), size)) {
    indices = Array::Copy(distinct, DType::kInt64);
    const int64_t lowest = negatives == Negatives::kFromEnd ? -size : 0;
    for (int64_t& value : values()) {
      if (value < lowest || value >= size) {
        return InvalidParam("{} must have values in [{}, {}), but has {} at {}", index.Label(),
                            lowest, size, value,
                            ToString(Unravel(&value - values().data(), distinct.shape)));
      }
      value += value < 0 ? size : 0;
    }
  }
  indices.Show(indices.BroadcastTo(index.shape));
  return {};
}

}  // namespace foothill
