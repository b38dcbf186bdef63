// Reads the arguments of a built-in operator's entry point.
#pragma once

#include "api/executor.h"

namespace foothill::api {

/// One form of an operator. It has the operator's parameters, with roles and names of its own.
struct Signature {
  const char* name;  // Without "aclnn".
  const Operator* op;
  std::span<const Parameter> parameters;

  /// In the place of an operator, for a name that only expressions have.
  Status (*view)(Planner& planner, const Given* given, Operand& result) = nullptr;
};

/// Phase one. `raw` has each descriptor or text itself, and the address of anything else.
aclnnStatus PlanOperator(CallSite site, const Signature& signature, const void* const* raw,
                         uint64_t* workspace_size, aclOpExecutor** executor);

/// What `parameter` is given, if it is a number or a dtype and lies at `raw`.
Status ReadPlain(const Parameter& parameter, const void* raw, Given& given);

}  // namespace foothill::api
