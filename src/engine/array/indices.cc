#define HWY_TARGET_INCLUDE "engine/array/indices.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/array/indices.h"
#include "engine/array/parallel.h"
#include "runtime/settings.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// It needs no 64-bit comparison, which older vectors lack.
bool AreWithin(const int64_t* values, int64_t count, uint64_t last) {
  uint64_t signs = 0;
  for (int64_t i = 0; i < count; ++i) signs |= values[i] | (last - values[i]);
  return signs >> 63 == 0;
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {
namespace {

/// Whether all values are in [0, size).
bool AreAllBelow(std::span<const int64_t> values, int64_t size) {
  constexpr PerTarget<bool(const int64_t*, int64_t, uint64_t)> kAll =
      FOOTHILL_PER_TARGET(AreWithin);
  const auto& are_within = kAll[Settings::Get().simd_target()];
  std::atomic<bool> all = true;
  const auto run = [&](int64_t begin, int64_t end) {
    if (are_within(values.data() + begin, end - begin, size - 1)) return;
    all.store(false, std::memory_order_relaxed);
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
#endif
