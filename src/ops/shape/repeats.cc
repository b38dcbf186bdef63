// Repeating and rolling.
#include "engine/array/blocks.h"
#include "engine/array/walk.h"
#include "ops/shape/declarations.h"

namespace foothill::ops {
namespace {

/// Copies by a walk in elements, which may have more axes than a view can.
void CopyByWalk(const Walk<2>& walk, View from, View to) {
  Walk<2> outer = walk;
  from.shape = from.strides = to.strides = {};
  while (!outer.axes.empty() && from.rank() < kMaxRank) {
    const auto [size, strides] = outer.TakeInnermost();
    from.shape.insert(0, size);
    from.strides.insert(0, strides[0]);
    to.strides.insert(0, strides[1]);
  }
  const int size = SizeOf(to.dtype);
  for (int64_t i = 0; i < outer.count(); ++i) {
    const auto [source, target] = outer.OffsetsOf(i);
    CopyView({from.data + source * size, from.dtype, from.shape, from.strides},
             {to.data + target * size, to.dtype, from.shape, to.strides});
  }
}

/// Repeats each axis as a whole, or each of its indices, `counts` times.
void RepeatAxes(const View& self, const Dims& counts, bool as_wholes, const View& out) {
  Walk<2> walk;
  for (int axis = 0; axis < self.rank(); ++axis) {
    const int64_t size = self.shape[axis];
    const int64_t stride = out.strides[axis];
    if (as_wholes) walk.Add(counts[axis], {0, stride * size});
    walk.Add(size, {self.strides[axis], as_wholes ? stride : stride * counts[axis]});
    if (!as_wholes) walk.Add(counts[axis], {0, stride});
  }
  CopyByWalk(walk, self, out);
}

Dims RepeatedShape(Dims shape, const Dims& counts) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = SaturatedProduct(shape[axis], counts[axis]);
  }
  return shape;
}

/// `shifts` are in [0, size) for each axis.
void RollFrom(int axis, const Dims& shifts, const View& self, const View& out) {
  if (axis == self.rank()) return CopyView(self, out);
  const int64_t shift = shifts[axis];
  const int64_t rest = self.shape[axis] - shift;
  RollFrom(axis + 1, shifts, self.Slice(axis, 0, rest), out.Slice(axis, shift, rest));
  if (shift > 0)
    RollFrom(axis + 1, shifts, self.Slice(axis, rest, shift), out.Slice(axis, 0, shift));
}

}  // namespace

Status PlanRepeat(ArrayCall& call) {
  FOOTHILL_TRY(CheckCoversAxes("repeats", call.Integers("repeats"), call["self"]));
  Dims counts;
  for (const int64_t count : call.Integers("repeats")) {
    FOOTHILL_TRY(CheckAtLeast("repeats", count, 0));
    counts.push_back(count);
  }
  Dims padded = call["self"].shape;
  while (padded.size() < counts.size()) padded.insert(0, 1);
  FOOTHILL_TRY(call.Expect(call["out"], RepeatedShape(padded, counts), call["self"].dtype,
                           Layout::kAnyStrides));
  return call.Then(
      [=](Tensors& t) { RepeatAxes(t["self"].BroadcastTo(padded), counts, true, t["out"]); });
}

Status PlanRepeatEach(ArrayCall& call) {
  const View self = call["self"].AtLeast1D();
  const bool flat = call.FindNumber("dim") == nullptr;
  int axis = self.rank() - 1;
  if (!flat) FOOTHILL_TRY(ResolveDim(call, axis));
  Dims counts = self.shape;
  std::ranges::fill(counts, 1);
  counts[axis] = call.Integer("repeats");
  FOOTHILL_TRY(CheckAtLeast("repeats", counts[axis], 0));
  const Dims shape = RepeatedShape(self.shape, counts);
  FOOTHILL_TRY(call.Expect(call["out"], flat ? Dims{SaturatedCount(shape)} : shape, self.dtype));
  return call.Then([=](Tensors& t) {
    RepeatAxes(t["self"].AtLeast1D(), counts, false, t["out"].Reshaped(shape));
  });
}

Status PlanRoll(ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const int64_t> given = call.Integers("shifts");
  const std::span<const int64_t> dims = call.Integers("dims");
  if (given.size() != std::max<size_t>(dims.size(), 1)) {
    return InvalidParam(
        "`shifts` must have one item, or one for each of the {} of `dims`, but has {}", dims.size(),
        given.size());
  }
  const bool flat = dims.empty() || self.rank() == 0;
  const Dims shape = flat ? Dims{self.count()} : self.shape;
  Dims shifts = shape;
  std::ranges::fill(shifts, 0);
  for (size_t i = 0; i < given.size(); ++i) {
    int axis = 0;
    if (!dims.empty()) FOOTHILL_TRY(ResolveAxis("dims", dims[i], self, axis));
    if (self.count() == 0) continue;
    shifts[axis] = (shifts[axis] + given[i] % shape[axis] + shape[axis]) % shape[axis];
  }
  FOOTHILL_TRY(call.Expect(call["out"], self.shape, self.dtype,
                           flat ? Layout::kContiguous : Layout::kAnyStrides));
  return call.Then([=](Tensors& t) {
    if (!flat) return RollFrom(0, shifts, t["self"], t["out"]);
    const View out = t["out"].Flat();
    const int64_t rest = shape[0] - shifts[0];
    ReadRange(t["self"], 0, out.Slice(0, shifts[0], rest));
    ReadRange(t["self"], rest, out.Slice(0, 0, shifts[0]));
  });
}

}  // namespace foothill::ops
