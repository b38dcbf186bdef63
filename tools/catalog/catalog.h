// Every public entry point of the library, to be called by name. Tests, the accuracy tool and the
// benchmark use it, so a new operator joins them all by being declared.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "aclnn/acl_meta.h"

namespace foothill::catalog {

enum class Role {
  kTensor,
  kOutput,
  kInOut,
  kTensorList,
  kOutputList,
  kCondition,
  kScalarInput,
  kScalar,
  kInt,
  kInt32,
  kBool,
  kFloat,
  kDouble,
  kDataType,
  kIndex,
  kTensors,
  kOutputs,
  kInts,
  kText,
  kInt8,
  kUInt,
  kMask,
  kScalars,
  kState
};

struct Parameter {
  Role role;
  const char* name;
  bool optional;

  bool is_input() const {
    return (is_tensor() && role != Role::kOutput && role != Role::kState) ||
           role == Role::kScalarInput;
  }
  bool is_output() const {
    return role == Role::kOutput || role == Role::kInOut || role == Role::kState;
  }
  bool is_tensor() const {
    return role == Role::kTensor || role == Role::kCondition || role == Role::kIndex || is_output();
  }
  bool is_list() const {
    return role == Role::kTensorList || role == Role::kOutputList || role == Role::kTensors ||
           role == Role::kOutputs;
  }
  bool is_scalar() const { return role == Role::kScalar || role == Role::kScalarInput; }
};

/// Any argument of phase one: a descriptor or a number.
union Word {
  void* descriptor;
  int64_t integer;
  double real;

  template <class T>
  T As() const {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(descriptor);
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real);
    } else {
      return static_cast<T>(integer);
    }
  }
};

/// The declared worst errors, by the result's dtype. 0 is exact.
struct UlpBounds {
  double of_half;
  double of_float;
  double of_double;
  double of_complex;  // 0 if its parts have the bounds above.
};

struct EntryPoint {
  const char* name;  // Without "aclnn".
  const char* op;    // The operator that this is a form of.
  std::vector<Parameter> parameters;
  UlpBounds bounds;
  UlpBounds aicore_bounds;
  aclnnStatus (*plan)(const Word* arguments, uint64_t* workspace_size, aclOpExecutor** executor);
  aclnnStatus (*run)(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                     aclrtStream stream);

  /// Neither a scalar nor an in-place form.
  bool is_first_form() const { return std::string_view(name) == op; }

  /// Both phases, on the default stream.
  aclnnStatus Call(const Word* arguments) const;
};

/// Of the element-wise operators, the fills and the cross product.
const std::vector<EntryPoint>& EntryPoints();

/// Of the rest, which have no bounds in ULP.
const std::vector<EntryPoint>& ArrayEntryPoints();

inline bool IsArray(const EntryPoint& entry) {
  for (const EntryPoint& own : ArrayEntryPoints()) {
    if (&own == &entry) return true;
  }
  return false;
}

/// Null if it is not built.
const EntryPoint* Find(std::string_view name);

}  // namespace foothill::catalog
