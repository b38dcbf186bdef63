#include "api/op_api/l0.h"

#include "aicore/host/kernel_solution.h"
#include "api/by_name.h"
#include "engine/array/array.h"

namespace foothill::api {

Status CheckWritten(const Snapshot& x, const char* name) {
  if (x.store->owner != Store::Owner::kExecutor || x.store->is_written || x.view.count() == 0)
    return {};
  return InvalidParam("`{}` must be the result of queued work, but nothing writes it", name);
}

Status TakeDense(const aclTensor* x, Snapshot& snapshot, const char* name) {
  FOOTHILL_TRY(TakeSnapshot(x, name, snapshot));
  if (snapshot.view.count() == 0 || snapshot.view.IsContiguous()) return {};
  return InvalidParam(
      "`{}` must be contiguous, as l0op::Contiguous makes it, but has shape {} and strides {}",
      name, ToString(snapshot.view.shape), ToString(snapshot.view.strides));
}

Status QueueCopy(Draft& draft, const Snapshot& from, const Snapshot& to) {
  const bool shares = from.store == to.store;
  if (to.view.count() == 0 ||
      (shares && from.offset_bytes == to.offset_bytes && IsSameView(from.view, to.view)))
    return {};
  if (to.store->owner == Store::Owner::kHost)
    return InvalidParam("`y` must be on the device, but is a host tensor");
  FOOTHILL_TRY(CheckWritten(from, "x"));
  return draft.Queue([=](Draft& own) {
    Planner& planner = own.planner();
    const Operand& source = own.Use(from, "input", false);
    const Operand& target = own.Use(to, "output", true);
    FOOTHILL_TRY(CheckWritable(target));
    planner.Copy(shares ? planner.Copied(source, source.dtype) : source, target);
    if (to.store->owner == Store::Owner::kCaller) planner.EndStage();
    return Status();
  });
}

Status CopyToNew(Draft& draft, const Snapshot& from, const Dims& shape, DType dtype,
                 op::Format format, const aclTensor*& result) {
  Snapshot to;
  FOOTHILL_TRY(draft.AddIntermediate(
      model::DenseFacts(aicore::ToShape(shape), aicore::ToGraphType(dtype), format), result));
  FOOTHILL_TRY(TakeSnapshot(result, "the result", to));
  return QueueCopy(draft, from, to);
}

Status QueueBuiltIn(Draft& draft, std::string_view name, std::span<const aclTensor* const> tensors,
                    const std::map<std::string, Scalar>& scalars, const aclTensor*& result) {
  const Signature* signature = FindSignature(name);
  if (signature == nullptr || signature->op == nullptr || signature->op->plan != nullptr)
    return Fail(Fault::kNoKernel, "{} must be an element-wise operator of this build, but is not",
                name);
  const auto parameters = signature->parameters.first(signature->parameters.size() - 1);
  const auto is_tensor = [](const Parameter& x) { return x.role < Role::kTensors; };
  if (const auto count = std::ranges::count_if(parameters, is_tensor);
      count != std::ssize(tensors)) {
    return InvalidParam("{} must get {} tensors, but gets {}", name, count, tensors.size());
  }
  for (const auto& scalar : scalars) {
    if (std::ranges::count(parameters, scalar.first, &Parameter::name) > 0) continue;
    return InvalidParam("the attributes of {} must be those of aclnn{}, but one is `{}`", name,
                        name, scalar.first);
  }
  std::vector<Snapshot> inputs;
  for (const Parameter& parameter : parameters) {
    if (!is_tensor(parameter)) continue;
    const aclTensor* tensor = tensors[inputs.size()];
    FOOTHILL_TRY(TakeDense(tensor, inputs.emplace_back(), parameter.name));
    FOOTHILL_TRY(CheckWritten(inputs.back(), parameter.name));
  }
  OwnTensor* own = nullptr;
  FOOTHILL_TRY(draft.AddIntermediate(model::DenseFacts({}, ge::DT_UINT8, ge::FORMAT_ND), result));
  FOOTHILL_TRY(FindOwn(result, "the result", own));
  const std::shared_ptr<Store> store = own->store;
  const auto plan = [=](Draft& planned) {
    std::vector<const Operand*> arguments;
    for (auto input = inputs.begin(); const Parameter& parameter : parameters) {
      const auto given = scalars.find(parameter.name);
      arguments.push_back(is_tensor(parameter)
                              ? &planned.Use(*input++, "input", false)
                              : &planned.planner().Constant(parameter.name, given != scalars.end()
                                                                                ? given->second
                                                                                : Scalar::Of(1)));
    }
    Operand out;
    FOOTHILL_TRY(ApplySignature(planned.planner(), *signature, arguments, out));
    store->value = out.value;
    return Status();
  };
  FOOTHILL_TRY(draft.Queue(plan));
  const Value& value = *store->value;
  store->is_written = true;
  store->bytes = value.count() * SizeOf(value.dtype);
  return SetFacts(result,
                  model::DenseFacts(aicore::ToShape(value.shape), aicore::ToGraphType(value.dtype),
                                    tensors[0]->GetViewFormat()));
}

}  // namespace foothill::api
