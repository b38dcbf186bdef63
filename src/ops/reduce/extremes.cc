// The largest and smallest values, their places, and the same for truth values.
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

/// Either output may be null.
Status PlanExtreme(Planner& plan, Measure measure, const Operand& input, Integers dims,
                   bool keeps_dims, Output* values_out, Output* indices_out = nullptr) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(input, dims, keeps_dims));
  FOOTHILL_TRY(CheckNotEmpty(input, reduced.axes));
  int64_t length = 1;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (reduced.axes[axis]) length = SaturatedProduct(length, input.shape[axis]);
  }
  if (values_out != nullptr) FOOTHILL_TRY(values_out->Expect(reduced.shape, input.dtype));
  if (indices_out != nullptr) FOOTHILL_TRY(ExpectIndices(*indices_out, reduced.shape, length));
  return Using(plan, input, values_out, indices_out)
      .Reducing(reduced.axes)
      .Run([=](const Operand& self, const View* values, const View* indices) {
        const Reduction reduction(self, reduced.axes);
        Array places;
        const Array extremes =
            reduction.Run(measure, {.indices = indices != nullptr ? &places : nullptr});
        if (values != nullptr) reduction.Store(extremes, *values);
        if (indices != nullptr) reduction.Store(places, *indices);
      });
}

Status PlanTruth(Planner& plan, Measure measure, const AllArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  FOOTHILL_TRY(given.out.Expect(reduced.shape, DType::kBool));
  return Using(plan, given.self, given.out)
      .Reducing(reduced.axes)
      .Run([=](const Operand& self, const View& out) {
        const Reduction reduction(self, reduced.axes, DType::kBool);
        reduction.Store(reduction.Run(measure), out);
      });
}

}  // namespace

Status PlanAmax(Planner& plan, const AmaxArguments& given) {
  return PlanExtreme(plan, Measure::kMax, given.self, given.dim, given.keep_dim, &given.out);
}

Status PlanAmin(Planner& plan, const AminArguments& given) {
  return PlanExtreme(plan, Measure::kMin, given.self, given.dim, given.keep_dim, &given.out);
}

Status PlanMax(Planner& plan, const MaxArguments& given) {
  return PlanAmax(plan, {given.self, {}, false, given.out});
}

Status PlanMin(Planner& plan, const MinArguments& given) {
  return PlanAmin(plan, {given.self, {}, false, given.out});
}

Status PlanArgMax(Planner& plan, const ArgMaxArguments& given) {
  const auto& [self, dim, keep_dim, out] = given;
  return PlanExtreme(plan, Measure::kMax, self, {&dim, 1}, keep_dim, nullptr, &out);
}

Status PlanArgMin(Planner& plan, const ArgMinArguments& given) {
  const auto& [self, dim, keep_dim, out] = given;
  return PlanExtreme(plan, Measure::kMin, self, {&dim, 1}, keep_dim, nullptr, &out);
}

Status PlanMaxDim(Planner& plan, const MaxDimArguments& given) {
  const auto& [self, dim, keep_dim, out, indices_out] = given;
  return PlanExtreme(plan, Measure::kMax, self, {&dim, 1}, keep_dim, &out, &indices_out);
}

Status PlanMinDim(Planner& plan, const MinDimArguments& given) {
  const auto& [self, dim, keep_dim, out, indices_out] = given;
  return PlanExtreme(plan, Measure::kMin, self, {&dim, 1}, keep_dim, &out, &indices_out);
}

Status PlanAminmax(Planner& plan, const AminmaxArguments& given) {
  const auto& [self, dim, keep_dim, min_out, max_out] = given;
  FOOTHILL_TRY(PlanAmin(plan, {self, dim, keep_dim, min_out}));
  return PlanAmax(plan, {self, dim, keep_dim, max_out});
}

Status PlanAminmaxAll(Planner& plan, const AminmaxAllArguments& given) {
  return PlanAminmax(plan, {given.self, {}, false, given.min_out, given.max_out});
}

Status PlanAminmaxDim(Planner& plan, const AminmaxDimArguments& given) {
  const auto& [self, dim, keep_dim, min_out, max_out] = given;
  return PlanAminmax(plan, {self, {&dim, 1}, keep_dim, min_out, max_out});
}

Status PlanAll(Planner& plan, const AllArguments& given) {
  return PlanTruth(plan, Measure::kMin, given);
}

Status PlanAny(Planner& plan, const AnyArguments& given) {
  return PlanTruth(plan, Measure::kMax, given);
}

}  // namespace foothill::ops
