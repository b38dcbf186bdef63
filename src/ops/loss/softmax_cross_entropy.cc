#include "core/promotion.h"
#include "ops/arithmetic/operators.h"
#include "ops/copy/dtypes.h"
#include "ops/loss/declarations.h"
#include "ops/reduce/declarations.h"
#include "ops/rounding/declarations.h"

namespace foothill::ops {

Status PlanSoftmaxCrossEntropyWithLogits(Planner& plan,
                                         const SoftmaxCrossEntropyWithLogitsArguments& given) {
  const auto& [features, labels, loss, backprop] = given;
  constexpr int64_t kClasses = 1;
  FOOTHILL_TRY(CheckRank(features, 2, 2));
  FOOTHILL_TRY(CheckBroadcastsTo(labels, features.shape));
  const DType dtype = Promote(features.dtype, labels.dtype);
  const Operand x = InDType(features, Widened(dtype));
  const Operand sums =
      apply::ReduceSum(labels * apply::LogSoftmax(x, kClasses), {&kClasses, 1}, false, {});
  FOOTHILL_TRY(plan.Store(InDType(apply::Neg(sums), dtype), loss));
  return plan.Store(InDType(apply::Softmax(x, kClasses) - labels, dtype), backprop);
}

}  // namespace foothill::ops
