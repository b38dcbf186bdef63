#include "engine/product/matrix.h"
#include "ops/linalg/declarations.h"

namespace foothill::ops {

Status PlanGemm(Planner& plan, const GemmArguments& given) {
  const auto& [a, b, c, alpha, beta, turns_a, turns_b, out, math] = given;
  const auto turned_if = [](const Operand& x, int64_t flag) {
    return flag != 0 && x.rank() == 2 ? x.Showing(Transposed(x)) : x;
  };
  return PlanAddmm(plan, {c, turned_if(a, turns_a), turned_if(b, turns_b), Scalar::Of(beta),
                          Scalar::Of(alpha), out, math});
}

}  // namespace foothill::ops
