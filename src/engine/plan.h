#pragma once

#include "engine/call.h"
#include "engine/registry.h"
#include "runtime/memory.h"

namespace foothill {

/// A call and the solution chosen for it. Nothing in it depends on where the tensors lie, so
/// their addresses may change between runs.
class Plan {
 public:
  explicit Plan(const Operator& op) : call_(op) {}

  /// For the front end to fill in before Prepare.
  Call& call() { return call_; }
  const Call& call() const { return call_; }
  const Solution& solution() const { return *solution_; }

  /// Phase one: checks the call and picks a solution.
  Status Prepare(Engine engine = Settings::Get().engine());

  /// Phase two. The work is done when this returns.
  Status Run() const;

 private:
  Call call_;
  const Solution* solution_ = nullptr;
};

/// An output must not overlap itself.
Status CheckWritable(const char* name, const View& view);

/// The elements of `view` in memory of their own, which `memory` gets to keep.
View CopyOf(const View& view, std::unique_ptr<Scratch>& memory);

}  // namespace foothill
