// Variances, from the deviations from a mean that is found first, so that nothing cancels.
#include <cmath>

#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

/// For real values. The sum of doubles rounds, which a second pass makes up for.
Array MeansOf(const Reduction& reduction, DType dtype) {
  const auto length = static_cast<double>(reduction.length());
  Array means = reduction.Run(Measure::kSum);
  for (double& mean : Doubles(means)) mean /= length;
  if (dtype != DType::kDouble) return means;
  const Array excess = reduction.Run(Measure::kDeviations, {.centers = &means});
  for (int64_t i = 0; i < means.count(); ++i) {
    if (std::isfinite(Doubles(excess)[i])) Doubles(means)[i] += Doubles(excess)[i] / length;
  }
  return means;
}

Status PlanSpread(ArrayCall& call, const char* key, bool takes_root) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  const Dims shape = ReducedShape(call, axes);
  const DType dtype = FloatingDType(call, call["self"].dtype, key);
  FOOTHILL_TRY(call.Expect(call[key], shape, RealOf(dtype)));
  if (const NamedView* mean = call.tensors.Find("meanOut")) {
    FOOTHILL_TRY(call.Expect(*mean, shape, dtype));
  }
  const auto correction = static_cast<double>(call.Integer("correction"));
  return call.Then([=](Tensors& t) {
    const View& self = t["self"];
    const DType real = IsIntegral(self.dtype) ? DType::kDouble : RealOf(self.dtype);
    const Array spreads(DType::kDouble, shape);
    double freedom = 0;
    for (int part = 0; part < (IsComplex(dtype) ? 2 : 1); ++part) {
      const Reduction reduction(IsComplex(dtype) ? self.ComplexPart(part) : self, axes, real);
      freedom = std::max(static_cast<double>(reduction.length()) - correction, 0.0);
      const Array means = MeansOf(reduction, real);
      const Array squares = reduction.Run(Measure::kSquaredDeviations, {.centers = &means});
      const Array ordered = Array::Dense(reduction.Shaped(squares), DType::kDouble);
      for (int64_t i = 0; i < spreads.count(); ++i) {
        Doubles(spreads)[i] = Doubles(ordered)[i] + (part > 0 ? Doubles(spreads)[i] : 0);
      }
      if (const NamedView* mean = t.Find("meanOut")) {
        const View to = mean->Reshaped(ordered.shape);
        CopyView(reduction.Shaped(means), IsComplex(dtype) ? to.ComplexPart(part) : to);
      }
    }
    for (double& x : Doubles(spreads)) x = takes_root ? std::sqrt(x / freedom) : x / freedom;
    CopyView(spreads, t[key]);
  });
}

}  // namespace

Status PlanVar(ArrayCall& call) { return PlanSpread(call, "out", false); }
Status PlanStd(ArrayCall& call) { return PlanSpread(call, "out", true); }
Status PlanVarMean(ArrayCall& call) { return PlanSpread(call, "varOut", false); }
Status PlanStdMean(ArrayCall& call) { return PlanSpread(call, "stdOut", true); }

}  // namespace foothill::ops
