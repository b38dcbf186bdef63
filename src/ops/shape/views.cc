// The operators that copy another view of `self`.
#include "ops/shape/declarations.h"

namespace foothill::ops {
namespace {

/// `transform` must not read the data of the view that it is given.
Status PlanCopyOf(ArrayCall& call, const std::function<View(const View&)>& transform) {
  const View source = transform(call["self"]);
  FOOTHILL_TRY(call.Expect(call["out"], source.shape, source.dtype, Layout::kAnyStrides));
  return call.Then([=](Tensors& t) { CopyView(transform(t["self"]), t["out"]); });
}

struct Range {
  int axis;
  int64_t start;
  int64_t size;
  int64_t step;
};

/// As Python reads a slice.
Status ResolveRange(const View& self, int axis, int64_t start, int64_t end, int64_t step,
                    const char* step_name, std::vector<Range>& ranges) {
  if (step == 0) return InvalidParam("`{}` must not be 0 for axis {}, but is", step_name, axis);
  const int64_t length = self.shape[axis];
  const int64_t lowest = step > 0 ? 0 : -1;
  const auto bounded = [&](int64_t i) {
    return std::clamp(i < 0 ? i + length : i, lowest, length + lowest);
  };
  const int64_t distance = step > 0 ? bounded(end) - bounded(start) : bounded(start) - bounded(end);
  const int64_t size = distance > 0 ? CeilDiv(distance, std::abs(std::max(step, -INT64_MAX))) : 0;
  ranges.push_back({axis, bounded(start), size, step});
  return {};
}

Status PlanRanges(ArrayCall& call, const std::vector<Range>& ranges) {
  return PlanCopyOf(call, [=](View view) {
    for (const auto [axis, start, size, step] : ranges) view = view.Slice(axis, start, size, step);
    return view;
  });
}

}  // namespace

Status PlanFlatten(ArrayCall& call) {
  const NamedView& self = call["self"];
  const int64_t given = call.Integer("axis");
  if (given < -self.rank() || given > self.rank()) {
    return InvalidParam("`axis` must be in [{}, {}] for {}, but is {}", -self.rank(), self.rank(),
                        self.Describe(), given);
  }
  const auto axis = static_cast<int>(given < 0 ? given + self.rank() : given);
  const Dims shape{SaturatedCount(Part(self.shape, 0, axis)),
                   SaturatedCount(Part(self.shape, axis, self.rank()))};
  FOOTHILL_TRY(call.Expect(call["out"], shape, self.dtype));
  return call.Then([](Tensors& t) { CopyView(t["self"], t["out"].Reshaped(t["self"].shape)); });
}

Status PlanPermute(ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const int64_t> dims = call.Integers("dims");
  if (std::ssize(dims) != self.rank()) {
    return InvalidParam("`dims` must have an item for each axis of {}, but has {}", self.Describe(),
                        dims.size());
  }
  Dims order;
  FOOTHILL_TRY(ResolveAxes("dims", dims, self, order));
  return PlanCopyOf(call, [=](const View& view) { return view.Permuted(order); });
}

Status PlanExpand(ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const int64_t> sizes = call.Integers("size");
  FOOTHILL_TRY(CheckCoversAxes("size", sizes, self));
  Dims shape;
  for (int axis = self.rank() - static_cast<int>(sizes.size()); const int64_t size : sizes) {
    FOOTHILL_TRY(CheckAtLeast("size", size, axis < 0 ? 0 : -1));
    shape.push_back(size < 0 ? self.shape[axis] : size);
    ++axis;
  }
  FOOTHILL_TRY(CheckBroadcastsTo(self, shape));
  return PlanCopyOf(call, [=](const View& view) { return view.BroadcastTo(shape); });
}

Status PlanFlip(ArrayCall& call) {
  Dims axes;
  FOOTHILL_TRY(ResolveAxes("dims", call.Integers("dims"), call["self"], axes));
  return PlanCopyOf(call, [=](View view) {
    for (const int64_t axis : axes) view = view.rank() > 0 ? view.Reversed(axis) : view;
    return view;
  });
}

Status PlanSlice(ArrayCall& call) {
  int axis = 0;
  FOOTHILL_TRY(CheckRank(call["self"], 1, kMaxRank));
  FOOTHILL_TRY(ResolveDim(call, axis));
  std::vector<Range> ranges;
  FOOTHILL_TRY(ResolveRange(call["self"], axis, call.Integer("start"), call.Integer("end"),
                            call.Integer("step"), "step", ranges));
  return PlanRanges(call, ranges);
}

Status PlanSliceV2(ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const int64_t> starts = call.Integers("starts");
  if (std::ssize(starts) > self.rank()) {
    return InvalidParam("`starts` must have at most one item for each axis of {}, but has {}",
                        self.Describe(), starts.size());
  }
  for (const std::string_view name : {"ends", "axes", "steps"}) {
    const size_t size = call.Integers(name).size();
    if (size == starts.size() || (size == 0 && name != "ends")) continue;
    return InvalidParam("`{}` must have as many items as `starts`, {}, but has {}", name,
                        starts.size(), size);
  }
  Dims axes;
  FOOTHILL_TRY(ResolveAxes("axes", call.Integers("axes"), self, axes));
  const std::span<const int64_t> steps = call.Integers("steps");
  std::vector<Range> ranges;
  for (int i = 0; i < std::ssize(starts); ++i) {
    FOOTHILL_TRY(ResolveRange(self, axes.empty() ? i : axes[i], starts[i], call.Integers("ends")[i],
                              steps.empty() ? 1 : steps[i], "steps", ranges));
  }
  return PlanRanges(call, ranges);
}

}  // namespace foothill::ops
