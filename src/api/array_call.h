#pragma once

#include "api/executor.h"

namespace foothill::api {

/// Copies the arguments of an array operator, and checks the call.
Status PlanArrayCall(const ArrayOperator& op, std::initializer_list<Argument> arguments,
                     std::unique_ptr<Composite>& planned);

}  // namespace foothill::api
