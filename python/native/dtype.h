// Each dtype, as Python, the library, NumPy and DLPack name it.
#pragma once

#include <string_view>

#include "acl/acl_base.h"
#include "native/dlpack.h"

namespace foothill::python {

struct DType {
  const char* name;
  aclDataType acl;
  dlpack::Code code;
  int size;

  bool is_integer() const { return code == dlpack::kInt || code == dlpack::kUInt; }

  /// A value converts to a dtype of its own kind or a higher one.
  int kind() const {
    if (code == dlpack::kBool) return 0;
    return is_integer() ? 1 : code == dlpack::kComplex ? 3 : 2;
  }
};

inline constexpr DType kDTypes[] = {
    {"float32", ACL_FLOAT, dlpack::kFloat, 4},
    {"float64", ACL_DOUBLE, dlpack::kFloat, 8},
    {"int64", ACL_INT64, dlpack::kInt, 8},
    {"bool", ACL_BOOL, dlpack::kBool, 1},
    {"complex64", ACL_COMPLEX64, dlpack::kComplex, 8},
    {"complex128", ACL_COMPLEX128, dlpack::kComplex, 16},
    {"float16", ACL_FLOAT16, dlpack::kFloat, 2},
    {"bfloat16", ACL_BF16, dlpack::kBFloat, 2},
    {"int8", ACL_INT8, dlpack::kInt, 1},
    {"int16", ACL_INT16, dlpack::kInt, 2},
    {"int32", ACL_INT32, dlpack::kInt, 4},
    {"uint8", ACL_UINT8, dlpack::kUInt, 1},
    {"uint16", ACL_UINT16, dlpack::kUInt, 2},
    {"uint32", ACL_UINT32, dlpack::kUInt, 4},
    {"uint64", ACL_UINT64, dlpack::kUInt, 8},
    {"complex32", ACL_COMPLEX32, dlpack::kComplex, 4},
};

/// Each is null if there is none.
constexpr const DType* FindDType(int code, int size) {
  for (const DType& dtype : kDTypes) {
    if (dtype.code == code && dtype.size == size) return &dtype;
  }
  return nullptr;
}

constexpr const DType* FindDType(aclDataType acl) {
  for (const DType& dtype : kDTypes) {
    if (dtype.acl == acl) return &dtype;
  }
  return nullptr;
}

constexpr const DType* FindDType(std::string_view name) {
  for (const DType& dtype : kDTypes) {
    if (dtype.name == name) return &dtype;
  }
  return nullptr;
}

}  // namespace foothill::python
