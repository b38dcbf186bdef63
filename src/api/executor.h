#pragma once

#include "api/handles.h"
#include "api/two_phase.h"
#include "engine/plan.h"

namespace foothill::api {

/// What an aclOpExecutor names: a plan, and where each tensor parameter went in it.
class Executor {
 public:
  static constexpr HandleKind kKind = HandleKind::kExecutor;
  static constexpr const char* kNoun = "aclOpExecutor";

  explicit Executor(const Operator& op) : plan_(op) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Copies the call's next argument.
  Status Add(const Argument& argument);

  /// Gives new data to every use of the descriptor `tensor`, which may be destroyed by now. If the
  /// call does not use it, parameter `index` gets the data.
  Status Rebind(size_t index, const void* tensor, void* data);

  Plan& plan() { return plan_; }
  bool repeatable() const { return repeatable_; }
  void MakeRepeatable() { repeatable_ = true; }

 private:
  struct Binding {
    const void* tensor;
    size_t index;  // Among the tensor parameters.
    int64_t offset_bytes;
    View* view;  // In `plan_`.
  };

  Status AddTensor(const Argument& argument);
  Status AddScalar(const Argument& argument);
  Status Bind(const Argument& argument, View& view);

  Plan plan_;
  InlineVector<Binding, Call::kMaxInputs + 1> bindings_;
  size_t tensor_parameters_ = 0;
  bool repeatable_ = false;
};

}  // namespace foothill::api
