#include "ops/composite/declarations.h"
#include "ops/reduce/declarations.h"

namespace foothill::ops {

Status PlanMeanV2(Planner& plan, const MeanV2Arguments& given) {
  const auto& [self, dim, keeps_dims, skips_if_empty, out] = given;
  if (dim.empty() && skips_if_empty) return plan.Store(self, out);
  const bool widens = !out.is_open && KindOf(out.dtype) == KindOf(self.dtype) &&
                      !IsIntegral(self.dtype) && SizeOf(out.dtype) > SizeOf(self.dtype);
  return PlanMean(plan,
                  {self, dim, keeps_dims, widens ? std::optional(out.dtype) : std::nullopt, out});
}

}  // namespace foothill::ops
