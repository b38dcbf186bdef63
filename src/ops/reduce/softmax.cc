// Softmax and LogSumExp. Both take the maximum from each value first, so that nothing overflows.
// They work through slabs that stay in the caches from one pass to the next.
#include <cmath>

#include "engine/array/parallel.h"
#include "engine/loop.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"
#include "ops/reduce/softmax_kernels.h"

namespace foothill::ops {
namespace {

constexpr int64_t kSlab = 32 << 10;  // Elements.
constexpr int kExpCost = 4;

void Combine(const Kernels& kernels, DType dtype, int cost, const View& a, const View& b,
             const View& out) {
  const SimdTarget target = Settings::Get().simd_target();
  Loop loop(out.shape, kernels[target][dtype], {.cost = cost});
  loop.Add(a, {target, {a.dtype, dtype}});
  loop.Add(b, {target, {b.dtype, dtype}});
  loop.Add(out, {target, {dtype, out.dtype}});
  loop.Run();
}

using SlabFunction = void (*)(const View& in, const View& out, AxisSet axes);

/// Calls `function` on matching parts of the two, cut along the axes before all of `axes`.
void ForEachSlab(const View& in, const View& out, AxisSet axes, SlabFunction function) {
  const int threads = ThreadsForElements(in.count(), kExpCost * int64_t{sizeof(double)});
  const int64_t most = std::min(kSlab, CeilDiv(in.count(), threads));
  Dims steps = in.shape;
  int64_t size = in.count();
  int64_t slabs = 1;
  int cut = 0;
  for (; size > most && !axes[cut] && cut + 1 < in.rank(); ++cut) {
    size /= in.shape[cut];
    steps[cut] = std::max<int64_t>(most / size, 1);
    slabs *= CeilDiv(in.shape[cut], steps[cut]);
    size *= steps[cut];
  }
  // A thread keeps a slab from pass to pass. A few large ones are better shared within each pass.
  const bool whole = size <= most || slabs >= int64_t{4} * threads;
  ParallelForEach(slabs, whole ? threads : 1, [&](int64_t slab) {
    View in_part = in;
    View out_part = out;
    for (int axis = cut - 1; axis >= 0; --axis) {
      const int64_t pieces = CeilDiv(in.shape[axis], steps[axis]);
      const int64_t start = slab % pieces * steps[axis];
      const int64_t length = std::min(steps[axis], in.shape[axis] - start);
      in_part = in_part.Slice(axis, start, length);
      out_part = out_part.Slice(axis, start, length);
      slab /= pieces;
    }
    function(in_part, out_part, axes);
  });
}

void SoftmaxOfSlab(const View& in, const View& out, AxisSet axes) {
  const DType dtype = Widened(out.dtype);
  const Reduction of_values(in, axes, dtype);
  const Array powers = Array::StandIn(out, dtype);
  Combine(kExpOfDifferenceKernels, dtype, kExpCost, in,
          of_values.Shaped(of_values.Run(Measure::kMax)), powers);
  const Reduction of_powers(powers, axes);
  const Array sums = of_powers.Run(Measure::kSum);
  for (double& sum : Doubles(sums)) sum = 1 / sum;
  Combine(kProductKernels, dtype, 1, powers, of_powers.Shaped(Array::Dense(sums, dtype)), out);
}

void LogSumExpOfSlab(const View& in, const View& out, AxisSet axes) {
  const Reduction of_values(in, axes, DType::kDouble);
  const Array maxima = of_values.Run(Measure::kMax);
  for (double& x : Doubles(maxima)) x = std::isinf(x) ? 0 : x;  // Or it would cancel itself.
  const Array powers(DType::kDouble, in.shape);
  if (in.count() > 0) {
    Combine(kExpOfDifferenceKernels, powers.dtype, kExpCost, in, of_values.Shaped(maxima), powers);
  }
  const Reduction of_powers(powers, axes);
  Combine(kPlusLogKernels, powers.dtype, kExpCost, of_values.Shaped(maxima),
          of_powers.Shaped(of_powers.Run(Measure::kSum)), out);
}

}  // namespace

Status PlanSoftmax(ArrayCall& call) {
  const NamedView& self = call["self"];
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  FOOTHILL_TRY(call.Expect(call["out"], self.shape, FloatingDType(call, self.dtype)));
  call.AllowInPlace();
  return call.Then([=](Tensors& t) { ForEachSlab(t["self"], t["out"], axes, SoftmaxOfSlab); });
}

Status PlanLogSumExp(ArrayCall& call) {
  const NamedView& self = call["self"];
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), FloatingDType(call, self.dtype)));
  Dims kept = self.shape;
  for (int axis = 0; axis < kept.size(); ++axis) kept[axis] = axes[axis] ? 1 : kept[axis];
  return call.Then(
      [=](Tensors& t) { ForEachSlab(t["self"], t["out"].Reshaped(kept), axes, LogSumExpOfSlab); });
}

}  // namespace foothill::ops
