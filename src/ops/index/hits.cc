#include "ops/index/hits.h"

#include <numeric>

#include "engine/array/blocks.h"

namespace foothill::ops {

Hits::Hits(const View& mask)
    : mask_(mask),
      threads_(ThreadsForElements(mask.count(), 16)),
      before_(CeilDiv(mask.count(), kBlockElements) + 1) {
  static_assert(kBlockElements <= UINT16_MAX);
  foothill::ForEachBlock(mask.count(), kBlockElements, threads_, [&](int64_t first, int64_t size) {
    const Array truths = Truths(first, size);
    uint16_t hits = 0;
    for (const uint8_t truth : std::span(truths.As<uint8_t>(), size)) hits += truth != 0;
    before_[first / kBlockElements + 1] = hits;
  });
  std::partial_sum(before_.begin(), before_.end(), before_.begin());
}

void Hits::ForEachBlock(const Body& body, bool in_parallel) const {
  const auto run = [&](int64_t first, int64_t size) {
    const int64_t block = first / kBlockElements;
    const int64_t hits = before_[block + 1] - before_[block];
    if (hits == 0) return;
    const Array truths = Truths(first, size);
    const Array positions(DType::kInt64, {hits});
    const uint8_t* truth = truths.As<uint8_t>();
    auto* next = positions.As<int64_t>();
    for (const int64_t* stop = next + hits; next != stop; next += *truth++ != 0) *next = first++;
    body({positions}, before_[block]);
  };
  foothill::ForEachBlock(mask_.count(), kBlockElements, in_parallel ? threads_ : 1, run);
}

Array Hits::AllPositions() const {
  Array all(DType::kInt64, {count()});
  ForEachBlock([&](const View& positions, int64_t first) { WriteRange(positions, all, first); });
  return all;
}

Array Hits::Truths(int64_t first, int64_t count) const {
  return DenseRange(mask_, first, count, mask_.dtype == DType::kUInt8 ? mask_.dtype : DType::kBool);
}

}  // namespace foothill::ops
