// The two phases of every operator. Generated entry points are one call to each of these.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "engine/call.h"

namespace foothill::api {

enum class Role : uint8_t {
  kTensor,
  kOutput,
  kInOut,
  kCondition,    // A tensor of truth values, which takes no part in promotion.
  kScalarInput,  // An aclScalar in the place of a tensor.
  kScalar,
  kInt,
  kInt32,
  kBool,
  kFloat,
  kDouble,
  kDataType,
};

struct Argument {
  Role role;
  const char* name;
  const void* value;  // A descriptor itself; the address of anything else.
  bool optional;      // If it is null, the call simply lacks it.
};

aclnnStatus PlanOperator(const char* function, const Operator& op,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor);

aclnnStatus RunOperator(const char* function, aclOpExecutor* executor, aclrtStream stream);

}  // namespace foothill::api
