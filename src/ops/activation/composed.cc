// Activations that are formulas of other operators.
#include "core/promotion.h"
#include "ops/activation/declarations.h"
#include "ops/activation/slopes.h"
#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/hyperbolic/declarations.h"

namespace foothill::ops {

Status ResolveSlopes(const Operand& self, const Operand& weight, Operand& slopes) {
  if (weight.count() != 1) FOOTHILL_TRY(CheckCount(weight, self.rank() < 2 ? 1 : self.shape[1]));
  slopes = AlongChannels(weight, self.rank());
  return {};
}

Status PlanCelu(Planner& plan, const CeluArguments& given) {
  const auto& [self, alpha, out] = given;
  FOOTHILL_TRY(CheckReal("alpha", alpha));
  if (alpha.number().re == 0) return InvalidParam("`alpha` must not be 0, but is");
  return plan.Store(apply::Elu(self, alpha, Scalar::Of(1), Scalar::Of(1 / alpha.number().re)), out);
}

Status PlanHardtanh(Planner& plan, const HardtanhArguments& given) {
  const auto& [self, min, max, out] = given;
  FOOTHILL_TRY(CheckReals({{"min", min}, {"max", max}}));
  return plan.Store(Clamped(self, min.number().re, max.number().re), out);
}

Status PlanHardshrink(Planner& plan, const HardshrinkArguments& given) {
  return PlanHardshrinkBackward(plan, {given.self, given.self, given.lambd, given.out});
}

Status PlanSoftshrink(Planner& /*plan*/, const SoftshrinkArguments& given) {
  FOOTHILL_TRY(CheckReal("lambd", given.lambd));
  const double reach = given.lambd.number().re;
  if (reach < 0) return InvalidParam("`lambd` must be 0 or more, but is {}", reach);
  const Precision in{given.self.dtype};
  const Operand x = in(given.self);
  return in.Store(x - Clamped(x, -reach, reach), &given.out);
}

Status PlanMish(Planner& /*plan*/, const MishArguments& given) {
  const Precision in{given.self.dtype};
  const Operand x = in(given.self);
  return in.Store(x * apply::Tanh(apply::Softplus(x, Scalar::Of(1), Scalar::Of(HUGE_VAL))),
                  &given.out);
}

Status PlanPrelu(Planner& /*plan*/, const PreluArguments& given) {
  Operand slopes;
  FOOTHILL_TRY(ResolveSlopes(given.self, given.weight, slopes));
  const Precision in{Promote(given.self.dtype, slopes.dtype)};
  const Operand x = in(given.self);
  return in.Store(Where(x > 0, x, x * in(slopes)), &given.out);
}

}  // namespace foothill::ops
