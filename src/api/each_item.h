#pragma once

#include "api/executor.h"

namespace foothill::api {

/// For an operator on lists of one length: a call for each item, in order.
Status PlanEachItem(const Operator& op, std::initializer_list<Argument> arguments,
                    std::unique_ptr<Composite>& planned);

}  // namespace foothill::api
