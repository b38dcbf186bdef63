// The operators that keep a part of `self`, and fill in the rest.
#include <cstring>

#include "engine/array/parallel.h"
#include "ops/shape/declarations.h"

namespace foothill::ops {
namespace {

/// `out` is contiguous.
void ClearBeyond(int64_t diagonal, bool above, const View& out) {
  const int64_t rows = out.shape[out.rank() - 2];
  const int64_t cols = out.shape.back();
  const int64_t size = SizeOf(out.dtype);
  diagonal = std::clamp(diagonal, -rows, cols);
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t edge = std::clamp<int64_t>(row % rows + diagonal + (above ? 1 : 0), 0, cols);
      std::memset(out.data + (row * cols + (above ? edge : 0)) * size, 0,
                  (above ? cols - edge : edge) * size);
    }
  };
  ParallelFor(out.count() / cols, ThreadsForElements(out.count(), size), run);
}

Status PlanTriangle(ArrayCall& call, bool lower) {
  FOOTHILL_TRY(CheckRank(call["self"], 2, kMaxRank));
  FOOTHILL_TRY(call.Expect(call["out"], call["self"].shape, call["self"].dtype));
  call.AllowInPlace();
  return call.Then([lower, diagonal = call.Integer("diagonal")](Tensors& t) {
    CopyView(t["self"], t["out"]);
    ClearBeyond(diagonal, lower, t["out"]);
  });
}

}  // namespace

Status PlanTril(ArrayCall& call) { return PlanTriangle(call, true); }
Status PlanTriu(ArrayCall& call) { return PlanTriangle(call, false); }

Status PlanPad(ArrayCall& call) {
  const NamedView& self = call["self"];
  const std::span<const int64_t> pad = call.Integers("pad");
  if (pad.size() % 2 != 0 || std::ssize(pad) > 2 * self.rank()) {
    return InvalidParam("`pad` must have two items for each of the last axes of {}, but has {}",
                        self.Describe(), pad.size());
  }
  Dims shape = self.shape;
  Dims befores;  // From the last axis on.
  for (size_t i = 0; i < pad.size(); i += 2) {
    int64_t& size = shape[self.rank() - 1 - befores.size()];
    const int64_t cropped =
        SaturatedSum(std::min<int64_t>(pad[i], 0), std::min<int64_t>(pad[i + 1], 0));
    if (size + cropped < 0) {
      return InvalidParam("`pad` must not crop more than there is of {}, but is {}",
                          self.Describe(), ToString(pad));
    }
    size = SaturatedSum(size, SaturatedSum(pad[i], pad[i + 1]));
    befores.push_back(pad[i]);
  }
  FOOTHILL_TRY(call.Expect(call["out"], shape, self.dtype, Layout::kAnyStrides));
  return call.Then([=](Tensors& t) {
    View from = t["self"];
    View to = t["out"];
    for (int i = befores.size() - 1; i >= 0; --i) {
      const int axis = to.rank() - 1 - i;
      const int64_t border = std::max<int64_t>(befores[i], 0);
      const int64_t skipped = border - befores[i];
      const int64_t kept = std::min(from.shape[axis] - skipped, shape[axis] - border);
      CopyView(t["value"], to.Slice(axis, 0, border));
      CopyView(t["value"], to.Slice(axis, border + kept, shape[axis] - border - kept));
      from = from.Slice(axis, skipped, kept);
      to = to.Slice(axis, border, kept);
    }
    CopyView(from, to);
  });
}

}  // namespace foothill::ops
