#pragma once

#include <optional>

#include "acl/acl_base.h"
#include "core/dtype.h"
#include "core/status.h"

namespace foothill::api {

/// Empty for the types that no operator takes.
std::optional<DType> ToDType(aclDataType dtype);

aclDataType ToDataType(DType dtype);

/// The error for a type that ToDType does not know.
[[gnu::cold]] Status UnsupportedDataType(const char* name, aclDataType dtype);

}  // namespace foothill::api
