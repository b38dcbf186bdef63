// Joining and splitting along an axis.
#include "engine/loop.h"
#include "ops/shape/declarations.h"

namespace foothill::ops {
namespace {

/// PyTorch lets a tensor of shape [0] join any others.
bool IsPlaceholder(const View& view) { return view.shape == Dims{0}; }

Status PlanPieces(ArrayCall& call, int axis, int64_t pieces,
                  const std::function<int64_t(int64_t)>& length_of) {
  const std::span<const NamedView> outs = call.tensors.List("out");
  if (std::ssize(outs) != pieces) {
    return InvalidParam("`out` must have {} tensors, one for each piece, but has {}", pieces,
                        outs.size());
  }
  Dims shape = call["self"].shape;
  for (const NamedView& out : outs) {
    shape[axis] = length_of(out.item);
    FOOTHILL_TRY(call.Expect(out, shape, call["self"].dtype, Layout::kAnyStrides));
  }
  return call.Then([=](Tensors& t) {
    const View& self = t["self"];
    int64_t start = 0;
    for (const View& out : t.List("out")) {
      ConvertView(self.Slice(axis, start, out.shape[axis]), self.dtype, out, pieces);
      start += out.shape[axis];
    }
  });
}

}  // namespace

Status PlanCat(ArrayCall& call) {
  std::span<const NamedView> parts;
  FOOTHILL_TRY(ResolveList(call, "tensors", parts));
  const auto found = std::ranges::find_if_not(parts, IsPlaceholder);
  const NamedView& model = found != parts.end() ? *found : parts[0];
  FOOTHILL_TRY(CheckRank(model, 1, kMaxRank));
  int axis = 0;
  if (found != parts.end()) FOOTHILL_TRY(ResolveAxis("dim", call.Integer("dim"), model, axis));
  Dims shape = model.shape;
  int64_t length = 0;
  for (const NamedView& part : parts) {
    if (IsPlaceholder(part)) continue;
    if (part.rank() == model.rank()) shape[axis] = part.shape[axis];
    if (part.shape != shape) {
      return InvalidParam("{} must match {} on all axes but {}", part.Describe(), model.Describe(),
                          axis);
    }
    length = SaturatedSum(length, part.shape[axis]);
  }
  shape[axis] = length;
  FOOTHILL_TRY(call.Expect(call["out"], shape, CommonDType(parts), Layout::kAnyStrides));
  return call.Then([=](Tensors& t) {
    const View& out = t["out"];
    int64_t start = 0;
    for (const View& part : t.List("tensors")) {
      if (part.count() == 0) continue;
      const int64_t size = part.shape[axis];
      ConvertView(part, out.dtype, out.Slice(axis, start, size), length / size);
      start += size;
    }
  });
}

Status PlanStack(ArrayCall& call) {
  std::span<const NamedView> parts;
  FOOTHILL_TRY(ResolveList(call, "tensors", parts));
  FOOTHILL_TRY(CheckRank(parts[0], 0, kMaxRank - 1));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", call.Integer("dim"), parts[0], axis, 1));
  for (const NamedView& part : parts) {
    if (part.shape == parts[0].shape) continue;
    return InvalidParam("{} must have the shape of {}", part.Describe(), parts[0].Describe());
  }
  Dims shape = parts[0].shape;
  shape.insert(axis, std::ssize(parts));
  FOOTHILL_TRY(call.Expect(call["out"], shape, CommonDType(parts), Layout::kAnyStrides));
  return call.Then([=](Tensors& t) {
    const View& out = t["out"];
    for (const NamedView& part : t.List("tensors")) {
      ConvertView(part, out.dtype, out.At(axis, part.item), shape[axis]);
    }
  });
}

Status PlanSplitWithSize(ArrayCall& call) {
  const NamedView& self = call["self"];
  int axis = 0;
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  FOOTHILL_TRY(ResolveDim(call, axis));
  const std::span<const int64_t> sizes = call.Integers("splitSize");
  int64_t total = 0;
  for (const int64_t size : sizes) {
    FOOTHILL_TRY(CheckAtLeast("splitSize", size, 0));
    total = SaturatedSum(total, size);
  }
  if (total != self.shape[axis]) {
    return InvalidParam("`splitSize` must add up to {}, the size of axis {} of {}, but gives {}",
                        self.shape[axis], axis, self.Describe(), total);
  }
  return PlanPieces(call, axis, std::ssize(sizes), [&](int64_t piece) { return sizes[piece]; });
}

Status PlanSplitTensor(ArrayCall& call) {
  int axis = 0;
  FOOTHILL_TRY(CheckRank(call["self"], 1, kMaxRank));
  FOOTHILL_TRY(ResolveDim(call, axis));
  const int64_t length = call["self"].shape[axis];
  const auto given = static_cast<uint64_t>(call.Integer("splitSections"));
  const auto size = static_cast<int64_t>(std::min<uint64_t>(given, length));
  if (length > 0) FOOTHILL_TRY(CheckAtLeast("splitSections", size, 1));
  return PlanPieces(call, axis, length > 0 ? CeilDiv(length, size) : 1,
                    [&](int64_t piece) { return std::min(size, length - piece * size); });
}

}  // namespace foothill::ops
