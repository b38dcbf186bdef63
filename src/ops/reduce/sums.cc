// Sums, products and means.
#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "engine/loop.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"
#include "runtime/range_watch.h"

namespace foothill::ops {
namespace {

Status PlanTotal(Planner& plan, Measure measure, const ReduceSumArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  const DType dtype = AccumulatedDType(given.self, given.dtype);
  FOOTHILL_TRY(given.out.Expect(reduced.shape, dtype));
  const bool nan_would_be_true = measure == Measure::kNanSum && dtype == DType::kBool;
  return Using(plan, given.self, given.out)
      .Reducing(reduced.axes)
      .Run([=](const Operand& self, const View& out) {
        const Reduction reduction(self, reduced.axes, nan_would_be_true ? self.dtype : dtype);
        reduction.Store(
            measure == Measure::kProduct ? reduction.Products() : reduction.Sums(measure), out);
      });
}

/// One slab of the sum of `terms`, each of which counts as `dtype` and is multiplied by `scale`.
Array SumOfTerms(Operands terms, DType dtype, const Dims& shape, const Slabs& slabs, int64_t slab,
                 double scale) {
  const Reducer& reducer = ReducerFor(Measure::kSum, dtype);
  Array sum;
  for (const Operand& term : terms) {
    Array next = Array::Copy(slabs.Of(term.BroadcastTo(shape), slab), dtype, reducer.state);
    if (scale != 1) {
      for (double& part : Doubles(next)) part *= scale;
    }
    if (&term == terms.data()) {
      sum = std::move(next);
    } else {
      reducer.merge(sum.data, next.data, sum.count());
    }
  }
  return sum;
}

}  // namespace

Status PlanReduceSum(Planner& plan, const ReduceSumArguments& given) {
  return PlanTotal(plan, Measure::kSum, given);
}

Status PlanReduceNansum(Planner& plan, const ReduceNansumArguments& given) {
  return PlanTotal(plan, Measure::kNanSum, given);
}

Status PlanProd(Planner& plan, const ProdArguments& given) {
  return PlanTotal(plan, Measure::kProduct, {given.self, {}, false, given.dtype, given.out});
}

Status PlanProdDim(Planner& plan, const ProdDimArguments& given) {
  const auto& [self, dim, keep_dim, dtype, out] = given;
  return PlanTotal(plan, Measure::kProduct, {self, {&dim, 1}, keep_dim, dtype, out});
}

Status PlanMean(Planner& plan, const MeanArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  const DType dtype = given.dtype.value_or(FloatingDType(given.self.dtype, given.out));
  FOOTHILL_TRY(given.out.Expect(reduced.shape, dtype));
  const bool of_integers = IsIntegral(dtype) || (IsIntegral(given.self.dtype) && !given.dtype);
  return Using(plan, given.self, given.out)
      .Reducing(reduced.axes)
      .Run([=](const Operand& self, const View& out) {
        const Reduction reduction(self, reduced.axes, of_integers ? DType::kDouble : dtype);
        reduction.Store(reduction.Sums(Measure::kSum, static_cast<double>(reduction.length())),
                        out);
      });
}

Status PlanSum(Planner& plan, const SumArguments& given) {
  FOOTHILL_TRY(CheckHasTensors("tensors", given.tensors));
  Dims shape;
  for (const Operand& term : given.tensors) {
    const std::optional<Dims> joint = Broadcast(shape, term.shape);
    if (!joint) {
      return InvalidParam("{} must broadcast with shape {}, that of the tensors before it",
                          term.Describe(), ToString(shape));
    }
    shape = *joint;
  }
  const DType dtype = CommonDType(given.tensors);
  FOOTHILL_TRY(given.out.Expect(shape, dtype, Layout::kAnyStrides));
  return Using(plan, given.tensors, given.out).Run([=](Operands terms, const View& out) {
    const Slabs slabs(shape);
    const int threads = ThreadsForElements(ElementCount(shape), 8 * (std::ssize(terms) + 1));
    ParallelForEach(slabs.count(), threads, [&](int64_t slab) {
      const RangeWatch watch;
      const Array sum = SumOfTerms(terms, dtype, shape, slabs, slab, 1);
      if (RealOf(dtype) == DType::kDouble && watch.overflowed()) {
        MendSums(Doubles(sum), Doubles(SumOfTerms(terms, dtype, shape, slabs, slab, kSumScale)));
      }
      CopyView(sum, slabs.Of(out, slab));
    });
  });
}

}  // namespace foothill::ops
