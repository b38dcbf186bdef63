#include "ops/index/selection.h"

#include <numeric>

#include "engine/array/parallel.h"
#include "engine/array/walk.h"

namespace foothill::ops {

Selection SelectAlong(const View& table, int axis, const View& index) {
  Selection selection{table, index, table.strides[axis], {}};
  selection.table.shape = index.shape;
  selection.table.strides[axis] = 0;
  return selection;
}

Selection SelectSlices(const View& table, std::span<const AxisIndex> indices,
                       const Dims& index_shape, int position) {
  Selection selection{{table.data, table.dtype, {}, {}}, {}, 1, {}};
  if (indices.size() == 1) {
    selection.offsets = indices[0].index.BroadcastTo(index_shape);
    selection.step = table.strides[indices[0].axis];
  } else {
    selection.offsets = selection.memory = Array(DType::kInt64, index_shape);
    auto* offsets = selection.offsets.As<int64_t>();
    const int64_t count = selection.offsets.count();
    std::fill_n(offsets, count, 0);
    for (const auto& [axis, index] : indices) {
      const Array dense = Array::Dense(index.BroadcastTo(index_shape), DType::kInt64);
      const int64_t stride = table.strides[axis];
      for (int64_t i = 0; i < count; ++i) offsets[i] += dense.As<int64_t>()[i] * stride;
    }
  }

  View& rest = selection.table;
  for (int axis = 0; axis < table.rank(); ++axis) {
    if (std::ranges::count(indices, axis, &AxisIndex::axis) > 0) continue;
    const bool before = rest.rank() < position;
    selection.offsets = selection.offsets.WithAxis(before ? 0 : selection.offsets.rank());
    rest.shape.push_back(table.shape[axis]);
    rest.strides.push_back(table.strides[axis]);
  }
  for (const int64_t size : index_shape) {
    rest = rest.WithAxis(position);
    rest.shape[position++] = size;
  }
  selection.offsets = selection.offsets.BroadcastTo(rest.shape);
  return selection;
}

Selection SelectSlices(const View& table, int axis, const View& index) {
  const AxisIndex only{axis, index};
  return SelectSlices(table, {&only, 1}, index.shape, axis);
}

Selection SelectElements(const View& table, const View& positions) {
  Walk<1> walk;
  for (int axis = 0; axis < table.rank() && table.count() > 0; ++axis) {
    walk.Add(table.shape[axis], {table.strides[axis]});
  }
  const View first = View{table.data, table.dtype, {}, {}}.BroadcastTo(positions.shape);
  if (walk.axes.size() <= 1) return {first, positions, walk.innermost().strides[0], {}};
  Array offsets = Array::Copy(positions, DType::kInt64);
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t& x : std::span(offsets.As<int64_t>() + begin, end - begin))
      x = walk.OffsetsOf(x)[0];
  };
  ParallelFor(offsets.count(), ThreadsForElements(offsets.count(), 100), run);
  return {first, offsets, 1, std::move(offsets)};
}

Array PositionsOf(const View& mask) {
  constexpr int64_t kPiece = 1 << 14;
  const Array truths = Array::Dense(mask, mask.dtype == DType::kUInt8 ? mask.dtype : DType::kBool);
  const auto* bytes = truths.As<uint8_t>();
  const int64_t count = mask.count();
  const int64_t pieces = CeilDiv(count, kPiece);
  const int threads = ThreadsForElements(count, 16);
  std::vector<int64_t> ends(pieces + 1);
  ParallelFor(pieces, threads, [&](int64_t begin, int64_t end) {
    for (int64_t piece = begin; piece < end; ++piece) {
      uint16_t hits = 0;
      const int64_t stop = std::min(count, (piece + 1) * kPiece);
      for (int64_t i = piece * kPiece; i < stop; ++i) hits += bytes[i] != 0;
      ends[piece + 1] = hits;
    }
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array positions(DType::kInt64, {ends.back()});
  ParallelFor(pieces, threads, [&](int64_t begin, int64_t end) {
    for (int64_t piece = begin; piece < end; ++piece) {
      int64_t* next = positions.As<int64_t>() + ends[piece];
      const int64_t* stop = positions.As<int64_t>() + ends[piece + 1];
      for (int64_t i = piece * kPiece; next != stop; next += bytes[i++] != 0) *next = i;
    }
  });
  return positions;
}

}  // namespace foothill::ops
