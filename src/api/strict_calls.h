// What the strict checks ask of the two phases, besides their memory.
#pragma once

#include "api/arguments.h"

namespace foothill::api {

/// The descriptor, unless it is null, must now live until phase two.
template <class T>
void Borrow(const void* handle, const char* name, Executor& executor) {
  if (handle == nullptr) return;
  executor.borrowed.push_back(
      {handle, name, [](const void* own) { return handles<T>.Find(own) != nullptr; }});
}

/// Each tensor fits its storage shape. They must now live until phase two.
Status BorrowTensors(const CallSite& site, Executor& executor);

/// The same for a built-in operator, whose other descriptors must live too, and whose dtypes the
/// chip may lack. `raw` is as for PlanOperator.
Status BorrowArguments(const CallSite& site, const Signature& signature, const void* const* raw,
                       Executor& executor);

Status CheckPhaseTwo(const CallSite& site, const Executor& executor, Workspace workspace);

/// For an executor that is used up or destroyed.
Status ReportMissingExecutor(const CallSite& site, const void* executor);

}  // namespace foothill::api
