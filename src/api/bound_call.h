#pragma once

#include <vector>

#include "api/two_phase.h"
#include "engine/plan.h"

namespace foothill::api {

/// A tensor argument.
struct TensorUse {
  const void* descriptor;
  size_t index;  // Among the tensor parameters.
  size_t item;   // In a list; otherwise 0.
  int64_t offset_bytes;
};

/// Where a tensor argument went in a plan.
struct Binding {
  TensorUse use;
  View* view;
  const char* name;
  bool is_output;
  bool is_touched = true;  // An operator may have no result for an output.
};

/// A plan that is filled in from an entry point's arguments, and remembers which went where.
class BoundCall {
 public:
  /// Of each list among the arguments, the call takes number `item`.
  explicit BoundCall(const Operator& op, size_t item = 0) : plan_(op), item_(item) {}

  /// Copies the arguments, and checks the call.
  Status Prepare(std::initializer_list<Argument> arguments);

  Status Run() const { return plan_.Run(); }
  size_t tensor_parameters() const { return tensor_parameters_; }
  void AppendBindings(std::vector<Binding>& bindings);

 private:
  Status Add(const Argument& argument);
  Status AddTensor(const Argument& argument, size_t item = 0);
  Status AddListItem(const Argument& argument);
  Status AddScalar(const Argument& argument);

  Plan plan_;
  size_t item_;
  InlineVector<TensorUse, Call::kMaxInputs> inputs_;  // By Operand::source.
  TensorUse out_{};
  size_t tensor_parameters_ = 0;
};

}  // namespace foothill::api
