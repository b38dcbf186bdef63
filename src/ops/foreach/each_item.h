#pragma once

#include <functional>

#include "engine/plan/planner.h"

namespace foothill::ops {

Status CheckOneForEach(const char* name, const char* noun, size_t count, Operands x);

/// Plans `item(i)` for each tensor of `x`, in turn. Those of `others` have its shape.
Status PlanEachItem(Planner& plan, Operands x,
                    std::initializer_list<std::pair<const char*, Operands>> others,
                    std::span<Output> out, const std::function<Status(size_t)>& item);

/// `op` of each tensor of `x` and `other`.
Status PlanEachWith(Planner& plan, const Operator& op, Operands x, const Operand& other,
                    std::span<Output> out);

inline Status CallOperator(Planner& plan, const Operator& op, std::initializer_list<Given> given) {
  return plan.Call(op, given.begin());
}

}  // namespace foothill::ops
