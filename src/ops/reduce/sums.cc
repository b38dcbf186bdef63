// Sums, products and means.
#include "engine/loop.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

Status PlanTotal(ArrayCall& call, Measure measure) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  const DType dtype = AccumulatedDType(call);
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), dtype));
  const bool nan_would_be_true = measure == Measure::kNanSum && dtype == DType::kBool;
  const DType values = nan_would_be_true ? call["self"].dtype : dtype;
  return call.Then([=](Tensors& t) {
    const Reduction reduction(t["self"], axes, values);
    reduction.Store(reduction.Run(measure), t["out"]);
  });
}

}  // namespace

Status PlanSum(ArrayCall& call) { return PlanTotal(call, Measure::kSum); }
Status PlanNanSum(ArrayCall& call) { return PlanTotal(call, Measure::kNanSum); }
Status PlanProduct(ArrayCall& call) { return PlanTotal(call, Measure::kProduct); }

Status PlanMean(ArrayCall& call) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  const DType own = call["self"].dtype;
  const DType dtype = call.dtype.value_or(FloatingDType(call, own));
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), dtype));
  const bool of_integers = IsIntegral(dtype) || (IsIntegral(own) && !call.dtype);
  return call.Then([=](Tensors& t) {
    const Reduction reduction(t["self"], axes, of_integers ? DType::kDouble : dtype);
    const Array sums = reduction.Run(Measure::kSum);
    const auto length = static_cast<double>(reduction.length());
    const int64_t parts = sums.count() * (IsComplex(dtype) ? 2 : 1);
    for (double& part : std::span(sums.As<double>(), parts)) part /= length;
    reduction.Store(sums, t["out"]);
  });
}

Status PlanSumOfList(ArrayCall& call) {
  std::span<const NamedView> terms;
  FOOTHILL_TRY(ResolveList(call, "tensors", terms));
  Dims shape;
  for (const NamedView& term : terms) {
    const std::optional<Dims> joint = Broadcast(shape, term.shape);
    if (!joint) {
      return InvalidParam("{} must broadcast with shape {}, that of the tensors before it",
                          term.Describe(), ToString(shape));
    }
    shape = *joint;
  }
  const DType dtype = CommonDType(terms);
  FOOTHILL_TRY(call.Expect(call["out"], shape, dtype, Layout::kAnyStrides));
  return call.Then([=](Tensors& t) {
    const Reducer& reducer = ReducerFor(Measure::kSum, dtype);
    const Array sum(reducer.state, shape);
    const Array next(reducer.state, shape);
    for (const NamedView& term : t.List("tensors")) {
      ConvertView(term, dtype, term.item == 0 ? sum : next);
      if (term.item > 0) reducer.merge(sum.data, next.data, sum.count());
    }
    CopyView(sum, t["out"]);
  });
}

}  // namespace foothill::ops
