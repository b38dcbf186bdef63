#include "api/two_phase.h"

#include "api/array_call.h"
#include "api/boundary.h"
#include "api/descriptors.h"
#include "api/each_item.h"
#include "api/streams.h"
#include "runtime/float_mode.h"

namespace foothill::api {
namespace {

Status CheckPointers(std::initializer_list<Argument> arguments, const uint64_t* workspace_size,
                     aclOpExecutor* const* executor) {
  for (const Argument& argument : arguments) {
    if (!argument.optional) FOOTHILL_TRY(CheckNotNull(argument.value, argument.name));
  }
  FOOTHILL_TRY(CheckNotNull(workspace_size, "workspaceSize"));
  return CheckNotNull(executor, "executor");
}

}  // namespace

aclnnStatus PlanOperator(const char* function, const Operator& op,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor) {
  return AclnnCall(function, [&]() -> Status {
    FOOTHILL_TRY(CheckPointers(arguments, workspace_size, executor));
    const DefaultFloatMode mode;
    if (arguments.begin()->is_list()) [[unlikely]] {
      std::unique_ptr<Composite> calls;
      FOOTHILL_TRY(PlanEachItem(op, arguments, calls));
      return Publish(handles<Executor>.Make(std::move(calls)), workspace_size, executor);
    }
    auto planned = handles<Executor>.Make(op);
    FOOTHILL_TRY(planned->call().Prepare(arguments));
    return Publish(std::move(planned), workspace_size, executor);
  });
}

aclnnStatus PlanOperator(const char* function, const ArrayOperator& op,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor) {
  return AclnnCall(function, [&]() -> Status {
    FOOTHILL_TRY(CheckPointers(arguments, workspace_size, executor));
    const DefaultFloatMode mode;
    std::unique_ptr<Composite> call;
    FOOTHILL_TRY(PlanArrayCall(op, arguments, call));
    return Publish(handles<Executor>.Make(std::move(call)), workspace_size, executor);
  });
}

aclnnStatus RunOperator(const char* function, aclOpExecutor* executor, aclrtStream stream) {
  return AclnnCall(function, [&] {
    const auto run = [&](Executor& found) {
      FOOTHILL_TRY(CheckStream(stream));
      if (hostcheck::IsOn()) [[unlikely]] {
        FOOTHILL_TRY(hostcheck::Admit(function, stream, found.Accesses()));
      }
      const DefaultFloatMode mode;
      running_stream = stream;
      return found.Run();
    };
    const auto refuse = [&] {
      const bool spent = hostcheck::IsOn() && handles<Executor>.Issued(executor);
      return spent ? hostcheck::ReportSpentExecutor(function)
                   : BadHandle<Executor>(executor, "executor");
    };
    Executor* found = handles<Executor>.Find(executor);
    if (found == nullptr) return refuse();
    if (found->repeatable()) return run(*found);
    // Consumed even if the run fails, since programs never free an executor after phase two.
    const auto taken = handles<Executor>.Take(executor);
    return taken ? run(*taken) : refuse();
  });
}

}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return AclnnCall(__func__, [&]() -> Status {
    Executor* found = nullptr;
    FOOTHILL_TRY(Lookup(executor, "executor", found));
    found->MakeRepeatable();
    return {};
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return AclnnCall(__func__, [&] { return DestroyIfAlive<Executor>(executor, "executor"); });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return AclnnCall(__func__, [&] {
    Executor* found = nullptr;
    FOOTHILL_TRY(Lookup(executor, "executor", found));
    return found->Rebind(index, 0, tensor, data);
  });
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t item,
                                    aclTensorList* list, void* data) {
  return AclnnCall(__func__, [&] {
    Executor* found = nullptr;
    TensorList* tensors = nullptr;
    FOOTHILL_TRY(Lookup(executor, "executor", found));
    FOOTHILL_TRY(Lookup(list, "list", tensors));
    if (item >= tensors->items.size()) {
      return InvalidParam("`item` must be below {}, the length of `list`, but is {}",
                          tensors->items.size(), item);
    }
    return found->Rebind(index, item, tensors->items[item], data);
  });
}
