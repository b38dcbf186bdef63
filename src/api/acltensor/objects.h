// What acltensor's handles name.
#pragma once

#include "api/acltensor/operation.h"
#include "api/handles.h"

namespace foothill::api {

struct TensorLibrary {
  static constexpr HandleKind kKind = HandleKind::kTensorLibrary;
  static constexpr const char* kNoun = "acltensorHandle_t";
};

struct TensorLayout {
  static constexpr HandleKind kKind = HandleKind::kTensorLayout;
  static constexpr const char* kNoun = "acltensorTensorDescriptor_t";
  View view;
};

struct TensorOperation {
  static constexpr HandleKind kKind = HandleKind::kTensorOperation;
  static constexpr const char* kNoun = "acltensorOperationDescriptor_t";
  Operation operation;
};

struct TensorPreference {
  static constexpr HandleKind kKind = HandleKind::kTensorPreference;
  static constexpr const char* kNoun = "acltensorPlanPreference_t";
};

struct TensorPlan {
  static constexpr HandleKind kKind = HandleKind::kTensorPlan;
  static constexpr const char* kNoun = "acltensorPlan_t";
  Operation operation;
  Engine engine;
};

}  // namespace foothill::api
