// The operators on lists of tensors with which an optimiser takes its step.
#include "core/promotion.h"
#include "ops/composite/formulas.h"
#include "ops/foreach/each_item.h"
#include "ops/linear/declarations.h"
#include "ops/optimizer/declarations.h"
#include "ops/reduce/declarations.h"
#include "ops/roots/declarations.h"
#include "ops/select/declarations.h"

namespace foothill::ops {
Status PlanForeachAddScalarV2(Planner& plan, const ForeachAddScalarV2Arguments& given) {
  const Operand& term = plan.Constant("scalar", given.scalar);
  return PlanEachItem(plan, given.x, {}, given.out, [&](size_t i) {
    return CallOperator(plan, kAdd, {&given.x[i], &term, Scalar::Of(1), &given.out[i]});
  });
}

Status PlanForeachMulScalarV2(Planner& plan, const ForeachMulScalarV2Arguments& given) {
  return PlanEachWith(plan, kMul, given.x, plan.Constant("scalar", given.scalar), given.out);
}

Status PlanForeachMaximumScalarV2(Planner& plan, const ForeachMaximumScalarV2Arguments& given) {
  return PlanEachWith(plan, kMaximum, given.x, plan.Constant("scalar", given.scalar), given.out);
}

Status PlanForeachMinimumScalarV2(Planner& plan, const ForeachMinimumScalarV2Arguments& given) {
  return PlanEachWith(plan, kMinimum, given.x, plan.Constant("scalar", given.scalar), given.out);
}

Status PlanForeachMulList(Planner& plan, const ForeachMulListArguments& given) {
  return PlanEachItem(plan, given.x, {{"other", given.other}}, given.out, [&](size_t i) {
    return CallOperator(plan, kMul, {&given.x[i], &given.other[i], &given.out[i]});
  });
}

Status PlanForeachDivScalarList(Planner& plan, const ForeachDivScalarListArguments& given) {
  FOOTHILL_TRY(CheckOneForEach("scalars", "items", given.scalars.size(), given.x));
  return PlanEachItem(plan, given.x, {}, given.out, [&](size_t i) {
    return CallOperator(plan, kDiv, {&given.x[i], &given.scalars[i], &given.out[i]});
  });
}

Status PlanForeachSqrt(Planner& plan, const ForeachSqrtArguments& given) {
  return PlanEachItem(plan, given.x, {}, given.out, [&](size_t i) {
    return CallOperator(plan, kSqrt, {&given.x[i], &given.out[i]});
  });
}

Status PlanForeachLerpScalar(Planner& plan, const ForeachLerpScalarArguments& given) {
  const Operand& weight = plan.Constant("weight", given.weight);
  return PlanEachItem(plan, given.x, {{"end", given.end}}, given.out, [&](size_t i) {
    return CallOperator(plan, kLerp, {&given.x[i], &given.end[i], &weight, &given.out[i]});
  });
}

Status PlanForeachAddcmulScalarV2(Planner& plan, const ForeachAddcmulScalarV2Arguments& given) {
  const auto item = [&](size_t i) {
    return CallOperator(
        plan, kAddcmul,
        {&given.x[i], &given.tensor1[i], &given.tensor2[i], given.value, &given.out[i]});
  };
  return PlanEachItem(plan, given.x, {{"tensor1", given.tensor1}, {"tensor2", given.tensor2}},
                      given.out, item);
}

Status PlanForeachAddcdivScalarList(Planner& plan, const ForeachAddcdivScalarListArguments& given) {
  FOOTHILL_TRY(CheckShape(given.scalars, {std::ssize(given.x)}));
  const auto item = [&](size_t i) {
    const Precision in{given.x[i].dtype};
    const Operand factor = in(given.scalars.Showing(given.scalars.At(0, static_cast<int64_t>(i))));
    return in.Store(in(given.x[i]) + factor * in(given.tensor1[i]) / in(given.tensor2[i]),
                    &given.out[i]);
  };
  return PlanEachItem(plan, given.x, {{"tensor1", given.tensor1}, {"tensor2", given.tensor2}},
                      given.out, item);
}

Status PlanForeachNorm(Planner& plan, const ForeachNormArguments& given) {
  return PlanEachItem(plan, given.x, {}, given.out, [&](size_t i) {
    const DType own = given.x[i].dtype;
    const DType dtype = RealOf(Promote(own, given.out[i].DTypeOr(own)));
    return PlanLinalgVectorNorm(plan, {given.x[i], given.ord, {}, false, dtype, given.out[i]});
  });
}

}  // namespace foothill::ops
