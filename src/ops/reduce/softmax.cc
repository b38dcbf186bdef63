// Softmax and LogSumExp. Both take the maximum from each value first, so that nothing overflows.
// They work through slabs that stay in the caches from one pass to the next.
#include <cmath>

#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "ops/arithmetic/operators.h"
#include "ops/copy/declarations.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/pointwise.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

constexpr int64_t kPowerCost = kExpCost * int64_t{sizeof(double)};
constexpr int64_t kMostKeptPowers = 8 * kSlabElements;

using SlabFunction = void (*)(const View& in, const View& out, AxisSet axes);

/// Calls `function` on matching parts of the two, cut along the axes before all of `axes`.
void RunBySlabs(const View& in, const View& out, AxisSet axes, SlabFunction function) {
  const int threads = ThreadsForElements(in.count(), kPowerCost);
  const int64_t most = std::min(kSlabElements, CeilDiv(in.count(), threads));
  AxisSet uncut;
  for (int axis = 0; axis < in.rank(); ++axis) {
    uncut[axis] = axes[axis] || axis + 1 == in.rank() || (axis > 0 && uncut[axis - 1]);
  }
  const Slabs slabs(in.shape, most, uncut);
  // A thread keeps a slab from pass to pass. A few large ones are better shared within each pass.
  const bool whole = slabs.largest() <= most || slabs.count() >= int64_t{4} * threads;
  ParallelForEach(slabs.count(), whole ? threads : 1,
                  [&](int64_t slab) { function(slabs.Of(in, slab), slabs.Of(out, slab), axes); });
}

Array ReciprocalsOf(const Array& sums, DType dtype) {
  for (double& sum : Doubles(sums)) sum = 1 / sum;
  return Array::Copy(sums, dtype);
}

/// For an output that cannot hold the powers: they are found once to be added, and once more.
void SoftmaxInTwoRounds(const View& in, const View& out, AxisSet axes, DType dtype) {
  const Reduction reduction(in, axes, dtype);
  const Array maxima = Array::Copy(reduction.Run(Measure::kMax), DType::kDouble);
  const Mapping exponentials = Exponentials(dtype);
  const Array factors = ReciprocalsOf(
      reduction.Run(Measure::kSum, {.mapping = &exponentials, .centers = &maxima}), dtype);
  const Slabs slabs(in.shape);
  ParallelForEach(slabs.count(), ThreadsForElements(in.count(), kPowerCost), [&](int64_t slab) {
    const auto part = [&](const View& view) { return slabs.Of(view.BroadcastTo(in.shape), slab); };
    const Array powers(dtype, part(in).shape);
    ExpOfDifference(dtype, part(in), part(reduction.Shaped(maxima)), powers);
    Multiply(dtype, powers, part(reduction.Shaped(factors)), part(out));
  });
}

void SoftmaxOfSlab(const View& in, const View& out, AxisSet axes) {
  const bool exceeds_floats = IsIntegral(in.dtype) && SizeOf(in.dtype) > 2;
  const DType dtype = exceeds_floats ? DType::kDouble : Widened(out.dtype);
  if (dtype != out.dtype && in.count() > kMostKeptPowers) {
    return SoftmaxInTwoRounds(in, out, axes, dtype);
  }
  const Reduction of_values(in, axes, dtype);
  const Array powers = Array::StandIn(out, dtype);
  ExpOfDifference(dtype, in, of_values.Shaped(of_values.Run(Measure::kMax)), powers);
  const Reduction of_powers(powers, axes);
  Multiply(dtype, powers, of_powers.Shaped(ReciprocalsOf(of_powers.Run(Measure::kSum), dtype)),
           out);
}

/// The maximum's own power is left out of the sum, where it would round away the small ones.
void LogSumExpOfSlab(const View& in, const View& out, AxisSet axes) {
  const Reduction reduction(in, axes, DType::kDouble);
  const Array maxima = reduction.Run(Measure::kMax);
  for (double& x : Doubles(maxima)) x = std::isinf(x) ? 0 : x;  // Or it would cancel itself.
  const Mapping exponentials = Exponentials(DType::kDouble);
  const Array sums =
      reduction.Run(Measure::kOnesApart, {.mapping = &exponentials, .centers = &maxima});
  for (auto& [others, ones] : std::span(sums.As<Complex<double>>(), sums.count())) {
    others += ones - 1;
  }
  PlusLog1p(reduction.Shaped(maxima), reduction.Shaped(sums).ComplexPart(0), out);
}

}  // namespace

Status PlanSoftmax(Planner& plan, const SoftmaxArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, {&given.dim, 1}, true));
  FOOTHILL_TRY(given.out.Expect(given.self.shape, FloatingDType(given.self.dtype, given.out)));
  return Using(plan, InPlace{given.self}, given.out)
      .Along(reduced.axes)
      .Run([=](const View& self, const View& out) {
        RunBySlabs(self, out, reduced.axes, SoftmaxOfSlab);
      });
}

Status PlanLogSumExp(Planner& plan, const LogSumExpArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  FOOTHILL_TRY(given.out.Expect(reduced.shape, FloatingDType(given.self.dtype, given.out)));
  return Using(plan, given.self, given.out)
      .Along(reduced.axes)
      .Run([=](const View& self, const View& out) {
        Dims kept = self.shape;
        for (int axis = 0; axis < kept.size(); ++axis)
          kept[axis] = reduced.axes[axis] ? 1 : kept[axis];
        RunBySlabs(self, out.Reshaped(kept), reduced.axes, LogSumExpOfSlab);
      });
}

Status PlanLogSoftmax(Planner& plan, const LogSoftmaxArguments& given) {
  const auto& [self, dim, out] = given;
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis("dim", dim, self, axis));
  const DType dtype = FloatingDType(self.dtype, out);
  if (self.count() == 0) return out.Expect(self.shape, dtype);
  const DType wide = IsIntegral(self.dtype) ? DType::kDouble : Widened(dtype);
  const Operand largest = apply::Amax(self, {&dim, 1}, true);
  const Operand shifted = apply::Cast(self, wide) - apply::Cast(largest, wide);
  return plan.Store(apply::Cast(shifted - apply::LogSumExp(shifted, {&dim, 1}, true), dtype), out);
}

}  // namespace foothill::ops
