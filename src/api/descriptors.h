// What the descriptors other than aclTensor name.
#pragma once

#include <vector>

#include "api/handles.h"
#include "api/tensor.h"
#include "core/scalar.h"

namespace foothill::api {

struct ScalarObject {
  static constexpr HandleKind kKind = HandleKind::kScalar;
  static constexpr const char* kNoun = "aclScalar";
  Scalar value;
};

struct IntArray {
  static constexpr HandleKind kKind = HandleKind::kIntArray;
  static constexpr const char* kNoun = "aclIntArray";
  std::vector<int64_t> items;
};

struct FloatArray {
  static constexpr HandleKind kKind = HandleKind::kFloatArray;
  static constexpr const char* kNoun = "aclFloatArray";
  std::vector<float> items;
};

struct BoolArray {
  static constexpr HandleKind kKind = HandleKind::kBoolArray;
  static constexpr const char* kNoun = "aclBoolArray";
  std::vector<uint8_t> items;
};

struct TensorList {
  using Item = Tensor;
  static constexpr HandleKind kKind = HandleKind::kTensorList;
  static constexpr const char* kNoun = "aclTensorList";
  std::vector<const void*> items;
};

struct ScalarList {
  using Item = ScalarObject;
  static constexpr HandleKind kKind = HandleKind::kScalarList;
  static constexpr const char* kNoun = "aclScalarList";
  std::vector<const void*> items;
};

}  // namespace foothill::api
