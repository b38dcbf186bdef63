// The operators that copy another view of `self`.
#include "engine/array/slices.h"
#include "ops/shape/declarations.h"

namespace foothill::ops {
namespace {

Status TakeRange(Operand& view, int axis, int64_t start, int64_t end, int64_t step,
                 const char* step_name) {
  if (step == 0) return InvalidParam("`{}` must not be 0 for axis {}, but is", step_name, axis);
  view.Show(SliceBetween(view, axis, start, end, step));
  return {};
}

}  // namespace

Status PlanFlatten(Planner& plan, const FlattenArguments& given) {
  const int rank = given.self.rank();
  if (given.axis < -rank || given.axis > rank) {
    return InvalidParam("`axis` must be in [{}, {}] for {}, but is {}", -rank, rank,
                        given.self.Describe(), given.axis);
  }
  const auto axis = static_cast<int>(given.axis < 0 ? given.axis + rank : given.axis);
  const Dims shape{SaturatedCount(Part(given.self.shape, 0, axis)),
                   SaturatedCount(Part(given.self.shape, axis, rank))};
  FOOTHILL_TRY(given.out.Expect(shape, given.self.dtype));
  return Using(plan, given.self, given.out).Run([](const View& self, const View& out) {
    CopyView(self, out.Reshaped(self.shape));
  });
}

Status PlanPermute(Planner& plan, const PermuteArguments& given) {
  const auto& [self, dims, out] = given;
  if (std::ssize(dims) != self.rank()) {
    return InvalidParam("`dims` must have an item for each axis of {}, but has {}", self.Describe(),
                        dims.size());
  }
  Dims order;
  FOOTHILL_TRY(ResolveAxes("dims", dims, self, order));
  return plan.Store(self.Showing(self.Permuted(order)), out);
}

Status PlanExpand(Planner& plan, const ExpandArguments& given) {
  const auto& [self, sizes, out] = given;
  FOOTHILL_TRY(CheckCoversAxes("size", sizes, self));
  Dims shape;
  for (int axis = self.rank() - static_cast<int>(sizes.size()); const int64_t size : sizes) {
    FOOTHILL_TRY(CheckAtLeast("size", size, axis < 0 ? 0 : -1));
    shape.push_back(size < 0 ? self.shape[axis] : size);
    ++axis;
  }
  FOOTHILL_TRY(CheckBroadcastsTo(self, shape));
  return plan.Store(self.Showing(self.BroadcastTo(shape)), out);
}

Status PlanFlip(Planner& plan, const FlipArguments& given) {
  Dims axes;
  FOOTHILL_TRY(ResolveAxes("dims", given.dims, given.self, axes));
  Operand flipped = given.self;
  for (const int64_t axis : axes) {
    if (flipped.rank() > 0) flipped.Show(flipped.Reversed(axis));
  }
  return plan.Store(flipped, given.out);
}

Status PlanSlice(Planner& plan, const SliceArguments& given) {
  Operand part = given.self;
  int axis = 0;
  FOOTHILL_TRY(CheckRank(part, 1, kMaxRank));
  FOOTHILL_TRY(ResolveAxis("dim", given.dim, part, axis));
  FOOTHILL_TRY(TakeRange(part, axis, given.start, given.end, given.step, "step"));
  return plan.Store(part, given.out);
}

Status PlanSliceV2(Planner& plan, const SliceV2Arguments& given) {
  const auto& [self, starts, ends, dims, steps, out] = given;
  if (std::ssize(starts) > self.rank()) {
    return InvalidParam("`starts` must have at most one item for each axis of {}, but has {}",
                        self.Describe(), starts.size());
  }
  const std::tuple<const char*, size_t, bool> lists[] = {
      {"ends", ends.size(), false}, {"axes", dims.size(), true}, {"steps", steps.size(), true}};
  for (const auto& [name, size, is_optional] : lists) {
    if (size == starts.size() || (size == 0 && is_optional)) continue;
    return InvalidParam("`{}` must have as many items as `starts`, {}, but has {}", name,
                        starts.size(), size);
  }
  Dims axes;
  FOOTHILL_TRY(ResolveAxes("axes", dims, self, axes));
  Operand part = self;
  for (int i = 0; i < std::ssize(starts); ++i) {
    FOOTHILL_TRY(TakeRange(part, axes.empty() ? i : axes[i], starts[i], ends[i],
                           steps.empty() ? 1 : steps[i], "steps"));
  }
  return plan.Store(part, out);
}

}  // namespace foothill::ops
