// Sorting, and choosing values by their place in the order.
#include <limits>

#include "ops/sort/declarations.h"
#include "ops/sort/lines.h"
#include "ops/sort/rank_search.h"

namespace foothill::ops {
namespace {

int64_t LengthOf(const View& view, int axis) { return view.AtLeast1D().shape[axis]; }

/// With `drops_axis`, the results have no axis `axis`. `values_out` may be null.
Status PlanRanks(Planner& plan, const Operand& input, int axis, const Ranks& ranks, bool drops_axis,
                 Output* values_out, Output& indices_out) {
  Dims along = input.AtLeast1D().shape;
  along[axis] = ranks.count;
  Dims shape = along;
  if (drops_axis || (input.rank() == 0 && ranks.count > 0)) shape.erase(axis);
  if (values_out != nullptr) FOOTHILL_TRY(values_out->Expect(shape, input.dtype));
  FOOTHILL_TRY(ExpectIndices(indices_out, shape, LengthOf(input, axis)));
  return Using(plan, input, values_out, indices_out)
      .Run([=](const View& self, const View* values, const View& indices) {
        const int last = along.size() - 1;
        const auto lines = [&](const View& view) { return view.Reshaped(along).Moved(axis, last); };
        const View value_lines = values != nullptr ? lines(*values) : View();
        const View index_lines = lines(indices);
        SortLines(self.AtLeast1D().Moved(axis, last), ranks,
                  values != nullptr ? &value_lines : nullptr, &index_lines);
      });
}

Status PlanOrder(Planner& plan, const ArgsortArguments& given, Output* values_out) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", given.dim, given.self, axis));
  const Ranks all{.count = LengthOf(given.self, axis), .descending = given.descending};
  return PlanRanks(plan, given.self, axis, all, false, values_out, given.out);
}

Status CheckK(const Operand& self, int axis, int64_t k, int64_t least) {
  if (k >= least && k <= LengthOf(self, axis)) return {};
  return InvalidParam("`k` must be in [{}, {}] for axis {} of {}, but is {}", least,
                      LengthOf(self, axis), axis, self.Describe(), k);
}

Status PlanMiddles(Planner& plan, const MedianDimArguments& given, Ranks::Rule rule) {
  const auto& [self, dim, keep_dim, values_out, indices_out] = given;
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", dim, self, axis));
  FOOTHILL_TRY(CheckNotEmpty(self, AxisSet().set(axis)));
  return PlanRanks(plan, self, axis, {.rule = rule}, !keep_dim, &values_out, indices_out);
}

Status PlanMiddle(Planner& plan, const MedianArguments& given, Ranks::Rule rule) {
  if (IsIntegral(given.self.dtype)) FOOTHILL_TRY(CheckNotEmpty(given.self, AxisSet().set()));
  FOOTHILL_TRY(given.out.Expect({}, given.self.dtype));
  return Using(plan, given.self, given.out).Run([=](const View& self, const View& single) {
    const View out = single.Flat();
    if (self.count() == 0) Fill(out, Scalar::Of(std::numeric_limits<double>::quiet_NaN()));
    if (self.count() < kLongLine) {
      return SortLines(Array::Dense(self, out.dtype).Flat(), {.rule = rule}, &out, nullptr);
    }
    CopyView(FindRank(self, {.rule = rule}).element, out);
  });
}

}  // namespace

Status PlanSort(Planner& plan, const SortArguments& given) {
  const auto& [self, stable, dim, descending, values_out, indices_out] = given;
  return PlanOrder(plan, {self, dim, descending, indices_out}, &values_out);
}

Status PlanArgsort(Planner& plan, const ArgsortArguments& given) {
  return PlanOrder(plan, given, nullptr);
}

Status PlanTopk(Planner& plan, const TopkArguments& given) {
  const auto& [self, k, dim, largest, sorted, values_out, indices_out] = given;
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", dim, self, axis));
  FOOTHILL_TRY(CheckK(self, axis, k, 0));
  return PlanRanks(plan, self, axis, {.count = k, .descending = largest}, false, &values_out,
                   indices_out);
}

Status PlanKthvalue(Planner& plan, const KthvalueArguments& given) {
  const auto& [self, k, dim, keep_dim, values_out, indices_out] = given;
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", dim, self, axis));
  FOOTHILL_TRY(CheckK(self, axis, k, 1));
  return PlanRanks(plan, self, axis, {.first = k - 1}, !keep_dim, &values_out, indices_out);
}

Status PlanMedian(Planner& plan, const MedianArguments& given) {
  return PlanMiddle(plan, given, Ranks::Rule::kMedian);
}

Status PlanNanMedian(Planner& plan, const NanMedianArguments& given) {
  return PlanMiddle(plan, given, Ranks::Rule::kMedianOfNumbers);
}

Status PlanMedianDim(Planner& plan, const MedianDimArguments& given) {
  return PlanMiddles(plan, given, Ranks::Rule::kMedian);
}

Status PlanNanMedianDim(Planner& plan, const NanMedianDimArguments& given) {
  return PlanMiddles(plan, given, Ranks::Rule::kMedianOfNumbers);
}

}  // namespace foothill::ops
