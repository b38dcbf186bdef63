// The largest and smallest values, their places, and the same for truth values.
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

/// The keys of the outputs. Either may be null.
struct WantedExtreme {
  Measure measure;
  const char* values;
  const char* indices = nullptr;
};

Status PlanExtremes(ArrayCall& call, const std::vector<WantedExtreme>& wanted) {
  const NamedView& self = call["self"];
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  FOOTHILL_TRY(CheckNotEmpty(self, axes));
  const Dims shape = ReducedShape(call, axes);
  int64_t length = 1;
  for (int axis = 0; axis < self.rank(); ++axis) {
    if (axes[axis]) length = SaturatedProduct(length, self.shape[axis]);
  }
  for (const auto& [measure, values, indices] : wanted) {
    if (values != nullptr) FOOTHILL_TRY(call.Expect(call[values], shape, self.dtype));
    if (indices != nullptr) FOOTHILL_TRY(ExpectIndices(call, call[indices], shape, length));
  }
  return call.Then([=](Tensors& t) {
    const Reduction reduction(t["self"], axes);
    for (const auto& [measure, values, indices] : wanted) {
      Array places;
      const Array extremes =
          reduction.Run(measure, {.indices = indices != nullptr ? &places : nullptr});
      if (values != nullptr) reduction.Store(extremes, t[values]);
      if (indices != nullptr) reduction.Store(places, t[indices]);
    }
  });
}

Status PlanTruth(ArrayCall& call, Measure measure) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), DType::kBool));
  return call.Then([=](Tensors& t) {
    const Reduction reduction(t["self"], axes, DType::kBool);
    reduction.Store(reduction.Run(measure), t["out"]);
  });
}

}  // namespace

Status PlanAmax(ArrayCall& call) { return PlanExtremes(call, {{Measure::kMax, "out"}}); }
Status PlanAmin(ArrayCall& call) { return PlanExtremes(call, {{Measure::kMin, "out"}}); }
Status PlanArgMax(ArrayCall& call) { return PlanExtremes(call, {{Measure::kMax, nullptr, "out"}}); }
Status PlanArgMin(ArrayCall& call) { return PlanExtremes(call, {{Measure::kMin, nullptr, "out"}}); }

Status PlanMaxDim(ArrayCall& call) {
  return PlanExtremes(call, {{Measure::kMax, "out", "indicesOut"}});
}

Status PlanMinDim(ArrayCall& call) {
  return PlanExtremes(call, {{Measure::kMin, "out", "indicesOut"}});
}

Status PlanAminmax(ArrayCall& call) {
  return PlanExtremes(call, {{Measure::kMin, "minOut"}, {Measure::kMax, "maxOut"}});
}

Status PlanAll(ArrayCall& call) { return PlanTruth(call, Measure::kMin); }
Status PlanAny(ArrayCall& call) { return PlanTruth(call, Measure::kMax); }

}  // namespace foothill::ops
