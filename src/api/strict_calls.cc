#include "api/strict_calls.h"

#include "api/descriptors.h"
#include "hostcheck/checks.h"

namespace foothill::api {
namespace {

using hostcheck::Severity;

/// An item may be destroyed without its list.
void BorrowScalars(const void* handle, const char* name, Executor& executor) {
  const ScalarList* list = handles<ScalarList>.Find(handle);
  if (list == nullptr) return;
  Borrow<ScalarList>(handle, name, executor);
  for (const void* item : list->items) Borrow<ScalarObject>(item, name, executor);
}

/// The offset is left out, as working programs leave it out of the storage shape.
Status CheckStorage(const CallSite& site, const Value& value, const Tensor& tensor) {
  const std::span<const int64_t> storage = tensor.storage_shape();
  if (storage.empty() || tensor.is_open() || tensor.is_blocked() || value.count() == 0) return {};
  int64_t held = 1;
  for (const int64_t size : storage) held = SaturatedProduct(held, size);
  const ByteSpan span = ByteSpanOf(value);
  const auto spanned = static_cast<int64_t>(span.last - span.first + 1) / SizeOf(value.dtype) *
                       (value.nibble_axis < 0 ? 1 : 2);
  if (spanned <= held) return {};
  return hostcheck::Report(
      {Severity::kError,
       "storage-shape",
       fmt::format("{} must fit its storage shape {}, but spans {} elements with strides {}",
                   value.Describe(), ToString(storage), spanned, ToString(value.strides)),
       "",
       {{"call", site}},
       "a device takes the storage shape as the size of the memory",
       "give aclCreateTensor the shape of the whole buffer, or its length"});
}

void WarnOfDType(const CallSite& site, const Operator& op, const Value& first) {
  // The lists are those of the 910B, whose cores the 910_93 has too.
  if (!op.chip_lacks.contains(first.dtype) || Settings::Get().chip().architecture != 2201) return;
  static_cast<void>(hostcheck::Report({Severity::kWarning,
                                       "chip-dtype",
                                       fmt::format("{} has dtype {}, which a 910B refuses in {}",
                                                   first.Label(), NameOf(first.dtype), op.name),
                                       "",
                                       {{"call", site}},
                                       "a later toolkit may have added it",
                                       "convert the tensor with aclnnCast"}));
}

Status CheckFormat(const CallSite& site, const Operator& op, const Value& first) {
  const Tensor* tensor = op.needs_format ? handles<Tensor>.Find(first.descriptor.handle) : nullptr;
  if (tensor == nullptr || tensor->format() != ACL_FORMAT_ND) return {};
  return hostcheck::Report(
      {Severity::kError,
       "format",
       fmt::format("{} of {} must have a format that names its axes, but has ND", first.Label(),
                   op.name),
       "",
       {{"call", site}},
       "a device refuses it",
       "give aclCreateTensor ACL_FORMAT_NCL, ACL_FORMAT_NCHW or ACL_FORMAT_NCDHW"});
}

Status ReportWorkspace(const CallSite& site, std::string title) {
  return hostcheck::Report({Severity::kError,
                            "workspace",
                            std::move(title),
                            "",
                            {{"call", site}},
                            "",
                            "allocate the size that phase one gives, and pass both"});
}

Status CheckWorkspace(const CallSite& site, const Plan& plan, Workspace workspace) {
  if (workspace.bytes < static_cast<uint64_t>(plan.workspace_bytes)) {
    return ReportWorkspace(site, fmt::format("`workspaceSize` must be {} or more, but is {}",
                                             plan.workspace_bytes, workspace.bytes));
  }
  if (workspace.data == nullptr && workspace.bytes > 0) {
    return ReportWorkspace(
        site,
        fmt::format("`workspace` must not be null, since `workspaceSize` is {}", workspace.bytes));
  }
  const View used = View::Contiguous(workspace.data, DType::kUInt8, {plan.workspace_bytes});
  for (const Value* value = plan.arguments; value != nullptr; value = value->next_argument) {
    if (value->address == nullptr || Overlaps(used, *value) != Overlap::kYes) continue;
    return ReportWorkspace(
        site,
        fmt::format("`workspace` must not overlap a tensor, but overlaps {}", value->Label()));
  }
  return {};
}

}  // namespace

Status BorrowTensors(const CallSite& site, Executor& executor) {
  for (const Value* value = executor.plan.arguments; value != nullptr;
       value = value->next_argument) {
    const void* handle = value->descriptor.handle;
    Borrow<Tensor>(handle, value->name, executor);
    if (const Tensor* tensor = handles<Tensor>.Find(handle)) {
      FOOTHILL_TRY(CheckStorage(site, *value, *tensor));
    }
  }
  return {};
}

Status BorrowArguments(const CallSite& site, const Signature& signature, const void* const* raw,
                       Executor& executor) {
  for (const auto& [role, name, optional, number, takes_nibbles] : signature.parameters) {
    const void* handle = *raw++;
    if (role == Role::kScalar || role == Role::kScalarInput)
      Borrow<ScalarObject>(handle, name, executor);
    if (role == Role::kScalars) BorrowScalars(handle, name, executor);
    if (role == Role::kInts) Borrow<IntArray>(handle, name, executor);
    if (role == Role::kMask) Borrow<BoolArray>(handle, name, executor);
    if (role == Role::kTensors || role == Role::kOutputs)
      Borrow<TensorList>(handle, name, executor);
  }
  FOOTHILL_TRY(BorrowTensors(site, executor));
  if (executor.plan.arguments == nullptr) return {};
  WarnOfDType(site, *signature.op, *executor.plan.arguments);
  return CheckFormat(site, *signature.op, *executor.plan.arguments);
}

Status CheckPhaseTwo(const CallSite& site, const Executor& executor, Workspace workspace) {
  for (const auto& [handle, name, is_alive] : executor.borrowed) {
    if (is_alive(handle)) continue;
    return hostcheck::Report(
        {Severity::kError,
         "use-after-free",
         fmt::format("the descriptor of `{}` must live until phase two, but is destroyed", name),
         "",
         {{"use", site}},
         "a device's executor keeps only a pointer to it",
         "destroy it once phase two has returned"});
  }
  if (executor.may_lack_workspace && workspace.data == nullptr) return {};
  return CheckWorkspace(site, executor.plan, workspace);
}

Status ReportMissingExecutor(const CallSite& site, const void* executor) {
  if (executor == nullptr) {
    return hostcheck::Report({Severity::kError,
                              "bad-call",
                              "`executor` must not be null",
                              "",
                              {{"call", site}},
                              "",
                              "see whether phase one has failed",
                              Fault::kNullPointer});
  }
  if (!handles<Executor>.Issued(executor)) return BadHandle<Executor>(executor, "executor");
  return hostcheck::Report(
      {Severity::kError,
       "use-after-free",
       "`executor` must be live, but has been run or destroyed",
       "",
       {{"use", site}},
       "phase two frees its executor",
       "call phase one again, or aclSetAclOpExecutorRepeatable before the first run"});
}

}  // namespace foothill::api
