#include "ops/arithmetic/declarations.h"
#include "ops/foreach/declarations.h"
#include "ops/foreach/each_item.h"

namespace foothill::ops {

Status CheckOneForEach(const char* name, const char* noun, size_t count, Operands x) {
  if (count == x.size()) return {};
  return InvalidParam("`{}` must have as many {} as `x`, {}, but has {}", name, noun, x.size(),
                      count);
}

Status PlanEachItem(Planner& plan, Operands x,
                    std::initializer_list<std::pair<const char*, Operands>> others,
                    std::span<Output> out, const std::function<Status(size_t)>& item) {
  FOOTHILL_TRY(CheckHasTensors("x", x));
  FOOTHILL_TRY(CheckOneForEach("out", "tensors", out.size(), x));
  for (const auto& [name, list] : others) {
    FOOTHILL_TRY(CheckOneForEach(name, "tensors", list.size(), x));
    for (size_t i = 0; i < x.size(); ++i) FOOTHILL_TRY(CheckShape(list[i], x[i].shape));
  }
  for (size_t i = 0; i < x.size(); ++i) {
    if (const Status status = item(i); !status.ok()) {
      return Fail(status.fault(), "{} (at item {})", status.message(), i);
    }
    plan.EndStage();
  }
  return {};
}

Status PlanEachWith(Planner& plan, const Operator& op, Operands x, const Operand& other,
                    std::span<Output> out) {
  return PlanEachItem(plan, x, {}, out, [&](size_t i) {
    return CallOperator(plan, op, {&x[i], &other, &out[i]});
  });
}

Status PlanForeachMulScalar(Planner& plan, const ForeachMulScalarArguments& given) {
  Operand factor = given.scalar;
  FOOTHILL_TRY(CheckOneElement(factor));
  return PlanEachWith(plan, kMul, given.x, factor, given.out);
}

}  // namespace foothill::ops
