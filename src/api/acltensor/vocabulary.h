// What acltensor's constants mean to the rest of the library.
#pragma once

#include "acltensor/acltensor.h"
#include "api/boundary.h"
#include "core/dtype.h"

namespace foothill::api {

template <class Body>
acltensorStatus_t AclTensorCall(const char* function, Body body) noexcept {
  return static_cast<acltensorStatus_t>(Guard(Interface::kAclTensor, function, body));
}

Status FindDType(acltensorDataType_t type, DType& dtype);

// These give the name of an entry point; null for the identity. `name` is the parameter's.
Status FindUnary(acltensorOperator_t op, const char* name, const char*& entry_point);
Status FindBinary(acltensorOperator_t op, const char* name, const char*& entry_point);

}  // namespace foothill::api
