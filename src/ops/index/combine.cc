// Half types, products and means need a wider running value for each element that is reached.
// Those are kept for a part of the table at a time: a slab of the free axes, or a group of rows.
#include "ops/index/combine.h"

#include <bit>
#include <limits>
#include <numeric>

#include "core/convert.h"
#include "ops/index/wide_combine.h"
#include "runtime/range_watch.h"

namespace foothill::ops {
namespace {

constexpr int64_t kRunningValues = 1 << 18;  // For one slab, unless it would be too narrow.
constexpr int64_t kNarrowestGoodSlab = 256;
constexpr int64_t kShortestRow = 16;  // That is worth sorting its index for.

/// The decided axes of a selection, which are neighbours.
struct DecidedAxes {
  explicit DecidedAxes(const Selection& selection) {
    const int rank = selection.shape.size();
    while (begin < rank && selection.IsFree(begin)) ++begin;
    for (end = begin; end < rank && !selection.IsFree(end);) ++end;
    varying = selection.VaryingShape();
    for (int axis = begin; axis < end; ++axis) varying[axis] = selection.shape[axis];
  }

  int begin = 0;
  int end = 0;
  Dims varying;  // The selection's VaryingShape, with all of these axes.
};

/// What leaves any value as it is, once it is converted to `dtype`.
Scalar IdentityOf(Update update, DType dtype) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (update == Update::kMax && dtype != DType::kBool) return Scalar::Of(-kInfinity);
  if (update == Update::kMin) return Scalar::Of(kInfinity);
  return Scalar::Of(update == Update::kMultiply ? 1.0 : -0.0);
}

void UpdateWith(const Selection& selection, Update update, const Scalar& value) {
  const Array element(selection.table.dtype, {});
  Fill(element, value);
  UpdateSelected(selection, update, element);
}

/// The two must outlive it.
Feed FeedOf(const View& values, const Scalar& factor) {
  return [&values, &factor](const Selection& selection, const Sink& sink) {
    if (factor.number().re == 1 && factor.number().im == 0) {
      return sink(selection, values);
    }
    ForEachSlab(selection.shape, kUpdatedElements, 1, [&](const Box& box) {
      const Array scaled = Array::Copy(box.Of(values), selection.table.dtype);
      UpdateWith(SelectSlices(scaled, {}, {}, 0), Update::kMultiply, factor);
      sink(selection.Part(box), scaled);
    });
  };
}

/// Both are contiguous.
void DivideByCounts(const View& table, const View& counts) {
  VisitElement(table.dtype, [&]<class T>(std::type_identity<T>) {
    for (int64_t i = 0, size = table.count(); i < size; ++i) {
      const int64_t count = counts.As<int64_t>()[i];
      if (count < 2) continue;
      const auto [re, im] = Convert<Complex<double>>(table.As<T>()[i]);
      table.As<T>()[i] = Convert<T>(Complex<double>{re / count, im / count});
    }
  });
}

/// Where the result does not.
bool MayLeaveTheRange(Update update, DType dtype) {
  return update == Update::kMean || (update == Update::kMultiply && !IsIntegral(dtype));
}

/// The table has no half type unless it is overwritten, and is contiguous for a mean.
void CombineDirectly(const Selection& selection, const Combination& how, const Feed& feed) {
  const View& table = selection.table;
  if (!how.includes_self) {
    UpdateWith(selection, Update::kOverwrite, IdentityOf(how.update, table.dtype));
  }
  const bool averages = how.update == Update::kMean;
  feed(selection, [&](const Selection& part, const View& values) {
    UpdateSelected(part, averages ? Update::kAdd : how.update, values);
  });
  if (!averages) return;
  const Array counts(DType::kInt64, table.shape);
  Fill(counts, Scalar::Of(how.includes_self ? 1 : 0));
  Selection counted = selection;
  counted.table = counts;
  UpdateWith(counted, Update::kAdd, Scalar::Of(1));
  DivideByCounts(table, counts);
}

/// With a running value for each element of the table.
void CombineDensely(const Selection& selection, const Combination& how, const Feed& feed) {
  const DType dtype = selection.table.dtype;
  if (IsIntegral(dtype)) return CombineWidely(selection, how, feed);
  const Array running = Array::Copy(selection.table, Widened(dtype));
  Selection widened = selection;
  widened.table = running;
  const RangeWatch watch;
  CombineDirectly(widened, how, feed);
  if (watch.tripped() && MayLeaveTheRange(how.update, dtype)) {
    return CombineWidely(selection, how, feed);
  }
  CopyView(running, selection.table);
}

/// Replaces each offset by the place in its line of the first that equals it. They are contiguous,
/// and the lines run along the middle of three axes.
void FindFirstOfEqual(const View& offsets) {
  struct Seen {
    int64_t offset;
    int64_t place = -1;
  };
  const int64_t length = offsets.shape[1];
  const int64_t inner = offsets.shape[2];
  const int bits = std::bit_width(static_cast<uint64_t>(length + length / 2));
  std::vector<Seen> seen(size_t{1} << bits);
  for (int64_t line = 0; line < offsets.shape[0] * inner; ++line) {
    std::ranges::fill(seen, Seen{});
    int64_t* const start = offsets.As<int64_t>() + line / inner * length * inner + line % inner;
    for (int64_t place = 0; place < length; ++place) {
      int64_t& offset = start[place * inner];
      uint64_t slot = static_cast<uint64_t>(offset) * 0x9e3779b97f4a7c15;  // 2^64 / golden ratio.
      slot = (slot ^ slot >> 32) * 0x9e3779b97f4a7c15 >> (64 - bits);
      while (seen[slot].place >= 0 && seen[slot].offset != offset) {
        slot = (slot + 1) & (seen.size() - 1);
      }
      if (seen[slot].place < 0) seen[slot] = {offset, place};
      offset = seen[slot].place;
    }
  }
}

/// With a running value for each of the values. Those for one element all use that of the first.
void CombineSparsely(const Selection& selection, const Combination& how, const Feed& feed) {
  const int rank = selection.shape.size();
  const auto [begin, end, varying] = DecidedAxes(selection);
  const Array firsts = selection.Offsets(varying);
  FindFirstOfEqual(firsts.Reshaped({ElementCount(Part(varying, 0, begin)),
                                    ElementCount(Part(varying, begin, end)),
                                    ElementCount(Part(varying, end, rank))}));

  const Array reached(selection.table.dtype, selection.shape);
  Selection shared{reached, selection.shape, selection.table_axes, {}};
  shared.indices.push_back({begin, end - begin, {firsts.BroadcastTo(selection.shape)}});
  for (int axis = 0; axis < rank; ++axis) {
    if (selection.IsFree(axis)) shared.table_axes[axis] = axis;
  }
  ReadSelected(selection, reached);
  CombineDensely(shared, how, feed);
  const Array results(reached.dtype, reached.shape);
  ReadSelected(shared, results);
  UpdateSelected(selection, Update::kOverwrite, results);
}

CheckedIndex AsIndex(std::span<int64_t> positions) {
  return {View::Contiguous(positions.data(), DType::kInt64, {std::ssize(positions)})};
}

/// The rows of the table that the indices name at `places` of the decided axes.
Selection SelectRows(const Selection& selection, const DecidedAxes& decided,
                     std::span<int64_t> places, std::vector<Array>& memory) {
  std::vector<AxisIndex> indices;
  for (const auto& [axis, axes, index] : selection.indices) {
    View all = index;
    all.shape = decided.varying;
    const Array& picked = memory.emplace_back(index.dtype, Dims{std::ssize(places)});
    ReadSelected(SelectElements(all, AsIndex(places)), picked);
    indices.push_back({axis, axes, index.Shown(picked)});
  }
  return SelectSlices(selection.table, indices, {std::ssize(places)}, decided.begin);
}

/// For indices that all lines share, so that each names a row. Sorting them lets a group of whole
/// rows be finished at a time, where slabs would be too narrow for the caches.
void CombineByRows(const Selection& selection, const Combination& how, const View& values,
                   int64_t rows_at_once, int threads) {
  const DecidedAxes decided(selection);
  const Array offsets = selection.Offsets(decided.varying);
  const auto row_of = [&](int64_t place) { return offsets.As<int64_t>()[place]; };
  std::vector<int64_t> order(offsets.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int64_t place) { return std::pair(row_of(place), place); });

  std::vector<int64_t> slots(order.size());  // Each row's number in its group.
  std::vector<int64_t> starts;               // Of the groups, in `order`.
  for (int64_t i = 0, row = -1; i < std::ssize(order); ++i) {
    const bool is_new = i == 0 || row_of(order[i]) != row_of(order[i - 1]);
    if (is_new && ++row % rows_at_once == 0) starts.push_back(i);
    slots[i] = row % rows_at_once;
  }
  starts.push_back(std::ssize(order));

  ParallelForEach(std::ssize(starts) - 1, threads, [&](int64_t group) {
    const int64_t count = starts[group + 1] - starts[group];
    const std::span places = std::span(order).subspan(starts[group], count);
    const std::span own_slots = std::span(slots).subspan(starts[group], count);
    std::vector<int64_t> one_for_each(own_slots.back() + 1);
    for (int64_t i = 0; i < count; ++i) one_for_each[own_slots[i]] = places[i];
    std::vector<Array> memory;
    const Selection rows = SelectRows(selection, decided, one_for_each, memory);

    const AxisIndex in_order{decided.begin, decided.end - decided.begin, AsIndex(places)};
    const Selection sources = SelectSlices(values, {&in_order, 1}, {count}, decided.begin);
    const Feed feed = [&](const Selection& targets, const Sink& sink) {
      ForEachSlab(sources.shape, kUpdatedElements, 1, [&](const Box& box) {
        const Array block(values.dtype, box.shape);
        ReadSelected(sources.Part(box), block);
        FeedOf(block, how.factor)(targets.Part(box), sink);
      });
    };
    const Array reached(selection.table.dtype, rows.shape);
    ReadSelected(rows, reached);
    CombineDensely(SelectSlices(reached, decided.begin, AsIndex(own_slots)), how, feed);
    UpdateSelected(rows, Update::kOverwrite, reached);
  });
}

}  // namespace

void Combine(const Selection& selection, const Combination& how, const View& values) {
  const int64_t count = ElementCount(selection.shape);
  if (count == 0) return;
  const View all = values.BroadcastTo(selection.shape);
  const DType dtype = selection.table.dtype;
  if (how.update == Update::kOverwrite ||
      (!MayLeaveTheRange(how.update, dtype) && dtype == Widened(dtype))) {
    return CombineDirectly(selection, how, FeedOf(all, how.factor));
  }

  // A line is what one place on the free axes has of the values, or of the table.
  Dims lines = selection.shape;
  bool are_interleaved = false;
  for (int axis = 0; axis < lines.size(); ++axis) {
    if (lines[axis] > 1) are_interleaved = selection.IsFree(axis);
    if (!selection.IsFree(axis)) lines[axis] = 1;
  }
  const int64_t line_count = ElementCount(lines);
  const int64_t line_values = count / line_count;
  const int64_t line_elements = selection.table.count() / line_count;
  const int threads = ThreadsForElements(count, 32);
  const bool has_rows = are_interleaved && line_count >= kShortestRow &&
                        ElementCount(DecidedAxes(selection).varying) == line_values;
  // Sorting would take memory too.
  const int64_t room = has_rows ? std::max(kRunningValues, 4 * line_values) : kRunningValues;
  const int64_t good_width = std::min(line_count, kNarrowestGoodSlab);
  if (has_rows && std::min(line_values, line_elements) > room / good_width) {
    return CombineByRows(selection, how, all, CeilDiv(kUpdatedElements, line_count), threads);
  }

  // A value costs the sparse way as much as 16 elements cost the dense one, or 2 if lines share
  // the search for equal indices.
  const bool is_dense = line_elements <= line_values * (has_rows ? 2 : 16);
  const int64_t fewest = are_interleaved ? kCacheLine / SizeOf(dtype) : 1;
  const int64_t slab = std::max(room / (is_dense ? line_elements : line_values), fewest);
  ForEachSlab(lines, slab, threads, [&](Box box) {
    for (int axis = 0; axis < lines.size(); ++axis) {
      if (!selection.IsFree(axis)) box.shape[axis] = selection.shape[axis];
    }
    const View part = box.Of(all);
    (is_dense ? CombineDensely : CombineSparsely)(selection.Part(box), how,
                                                  FeedOf(part, how.factor));
  });
}

}  // namespace foothill::ops
