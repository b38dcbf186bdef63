#pragma once

#include "engine/fusion/compiler.h"
#include "runtime/memory.h"

namespace foothill {

/// What Plan is to one call. Every input is read as it was before any output is written.
class FusedPlan {
 public:
  explicit FusedPlan(Expression expression) : expression_(std::move(expression)) {}
  FusedPlan(const FusedPlan&) = delete;
  FusedPlan& operator=(const FusedPlan&) = delete;

  /// Its tensors may be given other data between runs.
  Expression& expression() { return expression_; }

  Status Prepare(Engine engine);
  Status Run() const;

 private:
  /// Where a value lies during one run.
  struct Location {
    View view;
    std::unique_ptr<Scratch> owned;
  };
  using Locations = std::map<ValueId, Location>;

  bool CompilePasses();
  Status CheckOutputsApart() const;
  bool WouldBeOverwritten(ValueId tensor) const;
  View Destination(const Pass& pass, Pass::Result result, Locations& locations) const;
  void RunFused(int index, Locations& locations) const;
  Status RunAlone(const Pass& pass, Locations& locations) const;

  Expression expression_;
  Schedule schedule_{expression_};
  std::vector<std::unique_ptr<CompiledPass>> compiled_;  // By pass; null unless it is fused.
  std::map<ValueId, int> last_reader_;                   // A pass, for each leaf.
  std::vector<int> writer_;                              // A pass, for each output.
};

}  // namespace foothill
