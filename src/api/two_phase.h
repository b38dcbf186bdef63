// The two phases of every operator. Generated entry points are one call to each of these.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "engine/array/call.h"
#include "engine/call.h"

namespace foothill::api {

enum class Role : uint8_t {
  kTensor,
  kOutput,
  kInOut,
  kTensorList,
  kOutputList,
  kCondition,    // A tensor of truth values, which takes no part in promotion.
  kScalarInput,  // An aclScalar in the place of a tensor.
  kScalar,
  kInt,
  kInt32,
  kBool,
  kFloat,
  kDouble,
  kDataType,
  // The rest are for array operators alone.
  kIndex,    // A tensor of INT32 or INT64.
  kTensors,  // A list, taken as a whole.
  kOutputs,
  kInts,
  kText,
  kInt8,
  kUInt,
};

struct Argument {
  Role role;
  const char* name;
  const void* value;  // A descriptor itself; the address of anything else.
  bool optional;      // If it is null, the call simply lacks it.

  bool is_list() const { return role == Role::kTensorList || role == Role::kOutputList; }
};

/// How an argument that is no descriptor lies in memory.
constexpr DType PlainDType(Role role) {
  if (role == Role::kInt) return DType::kInt64;
  if (role == Role::kInt8) return DType::kInt8;
  if (role == Role::kUInt) return DType::kUInt64;
  if (role == Role::kBool) return DType::kBool;
  if (role == Role::kFloat) return DType::kFloat;
  return role == Role::kDouble ? DType::kDouble : DType::kInt32;
}

/// Adds such an argument to the call's attributes.
Status AddPlainAttribute(const Argument& argument, Call& call);

aclnnStatus PlanOperator(const char* function, const Operator& op,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor);

aclnnStatus PlanOperator(const char* function, const ArrayOperator& op,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor);

aclnnStatus RunOperator(const char* function, aclOpExecutor* executor, aclrtStream stream);

}  // namespace foothill::api
