// Softmax and LogSumExp. Both take the maximum from each value first, so that nothing overflows.
// They work through slabs that stay in the caches from one pass to the next.
#include <cmath>

#include "engine/loop.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"
#include "ops/reduce/softmax_kernels.h"

namespace foothill::ops {
namespace {

constexpr int64_t kSlabPerThread = 64 << 10;  // Elements.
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

/// Calls `body(in, out)` on matching parts of the two, cut along the axes before all of `axes`.
template <class Body>
void ForEachSlab(const View& in, const View& out, AxisSet axes, const Body& body, int axis = 0) {
  const int64_t most = kSlabPerThread * Settings::Get().threads();
  if (in.count() <= most || axes[axis] || axis + 1 == in.rank()) return body(in, out);
  const int64_t step = std::max<int64_t>(most / (in.count() / in.shape[axis]), 1);
  for (int64_t start = 0; start < in.shape[axis]; start += step) {
    const int64_t size = std::min(step, in.shape[axis] - start);
    ForEachSlab(in.Slice(axis, start, size), out.Slice(axis, start, size), axes, body, axis + 1);
  }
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
  return call.Then([=](Tensors& t) {
    ForEachSlab(t["self"], t["out"], axes,
                [&](const View& in, const View& out) { SoftmaxOfSlab(in, out, axes); });
  });
}

Status PlanLogSumExp(ArrayCall& call) {
  const NamedView& self = call["self"];
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), FloatingDType(call, self.dtype)));
  Dims kept = self.shape;
  for (int axis = 0; axis < kept.size(); ++axis) kept[axis] = axes[axis] ? 1 : kept[axis];
  return call.Then([=](Tensors& t) {
    ForEachSlab(t["self"], t["out"].Reshaped(kept), axes,
                [&](const View& in, const View& out) { LogSumExpOfSlab(in, out, axes); });
  });
}

}  // namespace foothill::ops
