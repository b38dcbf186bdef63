// The operators that read selected elements.
#include "ops/index/declarations.h"
#include "ops/index/index_rules.h"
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
    CheckedIndex index;
    FOOTHILL_TRY(CheckIndex(t["index"], table.shape[axis], negatives, index));
    if (t["out"].count() == 0) return {};
    if (index.count() == 1) index = index.Shown(index.Reshaped(index_shape));
    ReadSelected(SelectSlices(table, axis, index), t["out"]);
    return {};
  });
}

/// Calls `visit(i, count)` for each of `counts`, in order.
template <class Visitor>
void ForEachCount(const View& counts, const Visitor& visit) {
  ForEachBlock(counts.count(), kBlockElements, 1, [&](int64_t first, int64_t size) {
    const Array block = DenseRange(counts, first, size, DType::kInt64);
    for (int64_t i = 0; i < size; ++i) visit(first + i, block.As<int64_t>()[i]);
  });
}

/// Calls `use(index, first)` on blocks of the list in which each i stands `repeats[i]` times.
Status ExpandRepeats(const NamedView& repeats, int64_t length, int64_t output_size,
                     const std::function<void(const CheckedIndex&, int64_t)>& use) {
  CheckedIndex checked;
  FOOTHILL_TRY(CheckIndex(repeats, INT64_MAX, Negatives::kRefused, checked));
  const View counts = checked.BroadcastTo({length});
  int64_t total = 0;
  ForEachCount(counts, [&](int64_t, int64_t count) { total = SaturatedSum(total, count); });
  if (total != output_size) {
    return InvalidParam("`outputSize` must be {}, the total of `repeats`, but is {}", total,
                        output_size);
  }
  const int64_t room = std::min(total, kUpdatedElements);
  const Array index(DType::kInt64, {room});
  int64_t done = 0;
  int64_t filled = 0;
  ForEachCount(counts, [&](int64_t i, int64_t count) {
    while (count > 0) {
      const int64_t taken = std::min(count, room - filled);
      std::fill_n(index.As<int64_t>() + filled, taken, i);
      count -= taken;
      filled += taken;
      if (filled < room && done + filled < total) continue;
      use({index.Slice(0, 0, filled)}, done);
      done += std::exchange(filled, 0);
    }
  });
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
    CheckedIndex index;
    FOOTHILL_TRY(CheckIndex(t["index"], table.shape[axis], Negatives::kRefused, index));
    ReadSelected(SelectAlong(table, axis, index.Shown(index.AtLeast1D())), t["out"].AtLeast1D());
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
    std::vector<AxisIndex> indices;
    for (int axis = 0; axis < columns; ++axis) {
      NamedView column = t["indices"];
      static_cast<View&>(column) = column.At(last, axis);
      CheckedIndex index;
      const Status status = CheckIndex(column, t["self"].shape[axis], negatives, index);
      if (!status.ok()) return InvalidParam("{}, in column {}", status.message(), axis);
      indices.push_back({axis, 1, index});
    }
    if (t["out"].count() == 0) return {};
    ReadSelected(SelectSlices(t["self"], indices, index_shape, 0), t["out"]);
    return {};
  });
}

Status PlanTake(ArrayCall& call) {
  FOOTHILL_TRY(ExpectGathered(call, call["index"].shape));
  return call.Then([](Tensors& t) -> Status {
    CheckedIndex index;
    FOOTHILL_TRY(CheckIndex(t["index"], t["self"].count(), Negatives::kFromEnd, index));
    ReadSelected(SelectElements(t["self"], index), t["out"]);
    return {};
  });
}

Status PlanIndex(ArrayCall& call) {
  Subscripts subscripts;
  FOOTHILL_TRY(subscripts.Resolve(call));
  const NamedView& out = call["out"];
  const bool delivers = subscripts.depends_on_masks();
  if (delivers) {
    // A caller that has counted the hits need not make room for more.
    const bool has_counted = !out.is_open && out.rank() == subscripts.shape().size();
    const Dims shape = has_counted ? subscripts.ShapeLike(out.shape) : subscripts.shape();
    FOOTHILL_TRY(call.Expect(out, shape, call["self"].dtype, Layout::kDelivered));
  } else {
    FOOTHILL_TRY(ExpectSlices(call, subscripts.shape()));
  }
  return call.Then([=](Tensors& t) -> Status {
    Subscripted found;
    FOOTHILL_TRY(subscripts.Read(t, found));
    if (!delivers) return found.ForEachPart(t["self"], t["out"], true, ReadSelected), Status();
    if (!std::ranges::equal(found.shape(), t["out"].result_shape, std::less_equal())) {
      return InvalidParam("{} must have room for shape {}, which `indices` select",
                          t["out"].Describe(), ToString(found.shape()));
    }
    Array selected = t.RoomFor("out", t["self"].dtype, found.shape());
    found.ForEachPart(t["self"], selected, true, ReadSelected);
    t.Deliver("out", std::move(selected));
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
    const Hits hits(t["mask"].BroadcastTo(shape));
    const View table = t["self"].BroadcastTo(shape);
    Array selected = t.RoomFor("out", table.dtype, {hits.count()});
    hits.ForEachBlock([&](const CheckedIndex& positions, int64_t first) {
      ReadSelected(SelectElements(table, positions), selected.Slice(0, first, positions.count()));
    });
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
    const Hits hits(t["self"]);
    Array rows = t.RoomFor("out", t["out"].dtype, {hits.count(), rank});
    hits.ForEachBlock([&](const View& positions, int64_t first) {
      const int64_t size = positions.count();
      const Array block = StandInForRange(rows, first * rank, size * rank, DType::kInt64);
      for (int64_t i = 0; i < size; ++i) {
        std::ranges::copy(Unravel(positions.As<int64_t>()[i], shape),
                          block.As<int64_t>() + i * rank);
      }
      WriteRange(block, rows, first * rank);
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
  return call.Then([=](Tensors& t) {
    const View table = t["self"].AtLeast1D();
    const auto read = [&](const CheckedIndex& index, int64_t first) {
      ReadSelected(flat ? SelectElements(table, index) : SelectSlices(table, axis, index),
                   t["out"].Slice(axis, first, index.count()));
    };
    return ExpandRepeats(t["repeats"], length, shape[axis], read);
  });
}

}  // namespace foothill::ops
