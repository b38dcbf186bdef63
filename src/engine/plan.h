#pragma once

#include "engine/call.h"
#include "engine/registry.h"

namespace foothill {

/// A call and the solution chosen for it. Nothing in it depends on where the tensors lie, so
/// their addresses may change between runs.
class Plan {
 public:
  explicit Plan(const Operator& op) : call_(op) {}

  /// For the front end to fill in before Prepare.
  Call& call() { return call_; }

  /// Phase one: checks the call and picks a solution.
  Status Prepare();

  /// Phase two. The work is done when this returns.
  Status Run() const;

 private:
  Call call_;
  const Solution* solution_ = nullptr;
};

}  // namespace foothill
