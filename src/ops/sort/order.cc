// Sorting, and choosing values by their place in the order.
#include <limits>

#include "ops/sort/declarations.h"
#include "ops/sort/lines.h"
#include "ops/sort/selection.h"

namespace foothill::ops {
namespace {

int64_t LengthOf(const View& view, int axis) { return view.AtLeast1D().shape[axis]; }

/// With `reduces`, the results have no axis `axis` unless the call keeps it.
Status PlanRanks(ArrayCall& call, int axis, const Ranks& ranks, bool reduces) {
  const NamedView& self = call["self"];
  Dims along = self.AtLeast1D().shape;
  along[axis] = ranks.count;
  Dims shape = self.rank() > 0 || ranks.count == 0 ? along : Dims();
  if (reduces) shape = ReducedShape(call, AxisSet().set(axis));
  const bool has_values = call.tensors.Find("valuesOut") != nullptr;
  const char* indices_key = has_values ? "indicesOut" : "out";
  if (has_values) FOOTHILL_TRY(call.Expect(call["valuesOut"], shape, self.dtype));
  FOOTHILL_TRY(ExpectIndices(call, call[indices_key], shape, LengthOf(self, axis)));
  return call.Then([=](Tensors& t) {
    const int last = along.size() - 1;
    const auto lines = [&](const char* key) { return t[key].Reshaped(along).Moved(axis, last); };
    const View values = has_values ? lines("valuesOut") : View();
    const View indices = lines(indices_key);
    SortLines(t["self"].AtLeast1D().Moved(axis, last), ranks, has_values ? &values : nullptr,
              &indices);
  });
}

Status ResolveK(const ArrayCall& call, int64_t least, int& axis, int64_t& k) {
  FOOTHILL_TRY(ResolveDim(call, axis));
  k = call.Integer("k");
  const int64_t length = LengthOf(call["self"], axis);
  if (k >= least && k <= length) return {};
  return InvalidParam("`k` must be in [{}, {}] for axis {} of {}, but is {}", least, length, axis,
                      call["self"].Describe(), k);
}

Status PlanMiddle(ArrayCall& call, Ranks::Rule rule) {
  if (call.FindNumber("dim") != nullptr) {
    int axis = 0;
    FOOTHILL_TRY(ResolveDim(call, axis));
    FOOTHILL_TRY(CheckNotEmpty(call["self"], AxisSet().set(axis)));
    return PlanRanks(call, axis, {.rule = rule}, true);
  }
  if (IsIntegral(call["self"].dtype)) FOOTHILL_TRY(CheckNotEmpty(call["self"], AxisSet().set()));
  FOOTHILL_TRY(call.Expect(call["out"], {}, call["self"].dtype));
  return call.Then([=](Tensors& t) {
    const View out = t["out"].Flat();
    if (t["self"].count() == 0) Fill(out, Scalar::Of(std::numeric_limits<double>::quiet_NaN()));
    if (t["self"].count() < kLongLine) {
      return SortLines(Array::Dense(t["self"], out.dtype).Flat(), {.rule = rule}, &out, nullptr);
    }
    CopyView(FindRank(t["self"], {.rule = rule}).element, out);
  });
}

}  // namespace

Status PlanSort(ArrayCall& call) {
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  const Ranks all{.count = LengthOf(call["self"], axis), .descending = call.Flag("descending")};
  return PlanRanks(call, axis, all, false);
}

Status PlanTopk(ArrayCall& call) {
  int axis = 0;
  int64_t k = 0;
  FOOTHILL_TRY(ResolveK(call, 0, axis, k));
  return PlanRanks(call, axis, {.count = k, .descending = call.Flag("largest")}, false);
}

Status PlanKthvalue(ArrayCall& call) {
  int axis = 0;
  int64_t k = 0;
  FOOTHILL_TRY(ResolveK(call, 1, axis, k));
  return PlanRanks(call, axis, {.first = k - 1}, true);
}

Status PlanMedian(ArrayCall& call) { return PlanMiddle(call, Ranks::Rule::kMedian); }
Status PlanNanMedian(ArrayCall& call) { return PlanMiddle(call, Ranks::Rule::kMedianOfNumbers); }

}  // namespace foothill::ops
