// The operators that read selected elements.
#include "engine/array/parallel.h"
#include "ops/index/declarations.h"
#include "ops/index/subscripts.h"
#include "ops/index/transfer.h"

namespace foothill::ops {
namespace {

Status ExpectGathered(ArrayCall& call, const Dims& shape) {
  return call.Expect(call["out"], shape, call["self"].dtype, Layout::kAnyStrides);
}

/// Slices may be empty though their indices are not, and those must still be in range.
Status ExpectSlices(ArrayCall& call, const Dims& shape) {
  const auto has_indices = [](const NamedView& view) {
    return view.key != "self" && !view.is_output && view.count() > 0;
  };
  if (std::ranges::any_of(call.tensors.all, has_indices)) call.RunEvenIfEmpty();
  return ExpectGathered(call, shape);
}

/// With `as_list`, an index of rank 0 counts as having shape [1].
Status PlanSlicesAlong(ArrayCall& call, Negatives negatives, bool as_list) {
  const NamedView& self = call["self"];
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  Dims index_shape = call["index"].shape;
  if (as_list)
    index_shape =
        self.rank() == 0 && call["index"].count() == 1 ? Dims() : Dims{call["index"].count()};
  Dims shape;
  FOOTHILL_TRY(ShapeOfSlices(self.shape, AxisSet().set(axis), index_shape, axis, shape));
  FOOTHILL_TRY(ExpectSlices(call, shape));
  return call.Then([=](Tensors& t) -> Status {
    const View table = t["self"].AtLeast1D();
    Array index;
    FOOTHILL_TRY(ReadIndices(t["index"], table.shape[axis], negatives, index));
    if (t["out"].count() == 0) return {};
    if (index.shape != index_shape) index.Show(index.Reshaped(index_shape));  // It has one element.
    ReadSelected(SelectSlices(table, axis, index), t["out"]);
    return {};
  });
}

/// The index of each of the result's slices.
Status ExpandRepeats(const NamedView& repeats, int64_t length, const View& index) {
  Array counts;
  FOOTHILL_TRY(ReadIndices(repeats, INT64_MAX, Negatives::kRefused, counts));
  const View each = counts.BroadcastTo({length});
  const auto count = [&](int64_t i) { return each.As<int64_t>()[i * each.strides[0]]; };
  int64_t total = 0;
  for (int64_t i = 0; i < length; ++i) total = SaturatedSum(total, count(i));
  if (total != index.count()) {
    return InvalidParam("`outputSize` must be {}, the total of `repeats`, but is {}", total,
                        index.count());
  }
  auto* next = index.As<int64_t>();
  for (int64_t i = 0; i < length; ++i) next = std::fill_n(next, count(i), i);
  return {};
}

}  // namespace

Status PlanGather(ArrayCall& call) {
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  FOOTHILL_TRY(CheckIndexFits(call["index"], call["self"], axis));
  FOOTHILL_TRY(ExpectGathered(call, call["index"].shape));
  return call.Then([=](Tensors& t) -> Status {
    const View table = t["self"].AtLeast1D();
    Array index;
    FOOTHILL_TRY(ReadIndices(t["index"], table.shape[axis], Negatives::kRefused, index));
    ReadSelected(SelectAlong(table, axis, index.AtLeast1D()), t["out"].AtLeast1D());
    return {};
  });
}

Status PlanGatherV2(ArrayCall& call) { return PlanSlicesAlong(call, Negatives::kFromEnd, false); }

Status PlanIndexSelect(ArrayCall& call) {
  FOOTHILL_TRY(CheckRank(call["index"], 0, 1));
  return PlanSlicesAlong(call, Negatives::kRefused, true);
}

Status PlanGatherNd(ArrayCall& call) {
  const NamedView& self = call["self"];
  const NamedView& rows = call["indices"];
  FOOTHILL_TRY(CheckRank(rows, 1, kMaxRank));
  if (rows.shape.back() > self.rank()) {
    return InvalidParam("{} must have at most one column for each axis of {}", rows.Describe(),
                        self.Describe());
  }
  const int last = rows.rank() - 1;
  const auto columns = static_cast<int>(rows.shape.back());
  const Dims index_shape = Part(rows.shape, 0, last);
  Dims shape;
  FOOTHILL_TRY(ShapeOfSlices(self.shape, AxisSet((1U << columns) - 1), index_shape, 0, shape));
  FOOTHILL_TRY(ExpectSlices(call, shape));
  const Negatives negatives{call.Flag("negativeIndexSupport")};
  return call.Then([=](Tensors& t) -> Status {
    std::vector<Array> memory(columns);
    std::vector<AxisIndex> indices;
    for (int axis = 0; axis < columns; ++axis) {
      NamedView column = t["indices"];
      static_cast<View&>(column) = column.At(last, axis);
      const Status status = ReadIndices(column, t["self"].shape[axis], negatives, memory[axis]);
      if (!status.ok()) return InvalidParam("{}, in column {}", status.message(), axis);
      indices.push_back({axis, memory[axis]});
    }
    if (t["out"].count() == 0) return {};
    ReadSelected(SelectSlices(t["self"], indices, index_shape, 0), t["out"]);
    return {};
  });
}

Status PlanTake(ArrayCall& call) {
  FOOTHILL_TRY(ExpectGathered(call, call["index"].shape));
  return call.Then([](Tensors& t) -> Status {
    Array index;
    FOOTHILL_TRY(ReadIndices(t["index"], t["self"].count(), Negatives::kFromEnd, index));
    ReadSelected(SelectElements(t["self"], index), t["out"]);
    return {};
  });
}

Status PlanIndex(ArrayCall& call) {
  Subscripts subscripts;
  FOOTHILL_TRY(subscripts.Resolve(call));
  FOOTHILL_TRY(ExpectSlices(call, subscripts.shape()));
  return call.Then([=](Tensors& t) -> Status {
    std::vector<Array> memory;
    std::vector<AxisIndex> indices;
    FOOTHILL_TRY(subscripts.Read(t, memory, indices));
    if (t["out"].count() == 0) return {};
    ReadSelected(subscripts.In(t["self"], indices), t["out"]);
    return {};
  });
}

Status PlanMaskedSelect(ArrayCall& call) {
  const std::optional<Dims> shape = Broadcast(call["self"].shape, call["mask"].shape);
  if (!shape) {
    return InvalidParam("{} and {} must broadcast", call["self"].Describe(),
                        call["mask"].Describe());
  }
  FOOTHILL_TRY(
      call.Expect(call["out"], {SaturatedCount(*shape)}, call["self"].dtype, Layout::kDelivered));
  return call.Then([shape = *shape](Tensors& t) {
    const Array positions = PositionsOf(t["mask"].BroadcastTo(shape));
    Array selected(t["self"].dtype, positions.shape);
    ReadSelected(SelectElements(t["self"].BroadcastTo(shape), positions), selected);
    t.Deliver("out", std::move(selected));
  });
}

Status PlanNonzero(ArrayCall& call) {
  const Dims shape = call["self"].shape;
  const int rank = shape.size();
  const int64_t count = call["self"].count();
  const int64_t longest = count > 0 && rank > 0 ? std::ranges::max(shape) : 0;
  FOOTHILL_TRY(ExpectIndices(call, call["out"], {count, rank}, longest, Layout::kDelivered));
  return call.Then([=](Tensors& t) {
    const Array positions = PositionsOf(t["self"]);
    const int64_t hits = positions.count();
    Array rows(DType::kInt64, {hits, rank});
    ParallelFor(hits, ThreadsForElements(hits, 50 * rank), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        std::ranges::copy(Unravel(positions.As<int64_t>()[i], shape),
                          rows.As<int64_t>() + i * rank);
      }
    });
    t.Deliver("out", std::move(rows));
  });
}

Status PlanRepeatInterleave(ArrayCall& call) {
  const NamedView& self = call["self"];
  const NamedView& repeats = call["repeats"];
  const bool flat = call.FindNumber("dim") == nullptr;
  int axis = 0;
  if (!flat) FOOTHILL_TRY(ResolveDim(call, axis));
  Dims shape = flat ? Dims{self.count()} : self.AtLeast1D().shape;
  const int64_t length = shape[axis];
  FOOTHILL_TRY(CheckBroadcastsTo(repeats, {length}));
  shape[axis] = call.Integer("outputSize");
  FOOTHILL_TRY(CheckAtLeast("outputSize", shape[axis], 0));
  FOOTHILL_TRY(ExpectGathered(call, shape));
  if (self.count() > 0) call.RunEvenIfEmpty();
  return call.Then([=](Tensors& t) -> Status {
    const Array index(DType::kInt64, {shape[axis]});
    FOOTHILL_TRY(ExpandRepeats(t["repeats"], length, index));
    const View table = t["self"].AtLeast1D();
    ReadSelected(flat ? SelectElements(table, index) : SelectSlices(table, axis, index), t["out"]);
    return {};
  });
}

}  // namespace foothill::ops
