// Sums, products and means.
#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "engine/loop.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"
#include "runtime/range_watch.h"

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
    reduction.Store(measure == Measure::kProduct ? reduction.Products() : reduction.Sums(measure),
                    t["out"]);
  });
}

/// One slab of the sum of `terms`, each of which counts as `dtype` and is multiplied by `scale`.
Array SumOfTerms(std::span<const NamedView> terms, DType dtype, const Dims& shape,
                 const Slabs& slabs, int64_t slab, double scale) {
  const Reducer& reducer = ReducerFor(Measure::kSum, dtype);
  Array sum;
  for (const NamedView& term : terms) {
    Array next = Array::Copy(slabs.Of(term.BroadcastTo(shape), slab), dtype, reducer.state);
    if (scale != 1) {
      for (double& part : Doubles(next)) part *= scale;
    }
    if (term.item == 0) {
      sum = std::move(next);
    } else {
      reducer.merge(sum.data, next.data, sum.count());
    }
  }
  return sum;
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
    const auto length = static_cast<double>(reduction.length());
    reduction.Store(reduction.Sums(Measure::kSum, length), t["out"]);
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
    const Slabs slabs(shape);
    const int threads = ThreadsForElements(ElementCount(shape), 8 * std::ssize(t.all));
    ParallelForEach(slabs.count(), threads, [&](int64_t slab) {
      const auto scaled_by = [&](double scale) {
        return SumOfTerms(t.List("tensors"), dtype, shape, slabs, slab, scale);
      };
      const RangeWatch watch;
      const Array sum = scaled_by(1);
      if (RealOf(dtype) == DType::kDouble && watch.overflowed()) {
        MendSums(Doubles(sum), Doubles(scaled_by(kSumScale)));
      }
      CopyView(sum, slabs.Of(t["out"], slab));
    });
  });
}

}  // namespace foothill::ops
