#include "op_api/l0_math.h"

#include "aicore/host/kernel_solution.h"
#include "api/by_name.h"
#include "api/op_api/l0.h"

namespace foothill::api {
namespace {

const aclTensor* BuiltIn(const char* name, std::initializer_list<const aclTensor*> tensors,
                         aclOpExecutor* executor,
                         const std::map<std::string, Scalar>& scalars = {}) {
  return TensorCall(name, executor, [&](Draft& draft, const aclTensor*& result) {
    return QueueBuiltIn(draft, name, tensors, scalars, result);
  });
}

}  // namespace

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

namespace l0op {

using foothill::api::BuiltIn;

const aclTensor* Abs(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Abs", {x}, executor);
}

const aclTensor* Sin(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Sin", {x}, executor);
}

const aclTensor* Cos(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Cos", {x}, executor);
}

const aclTensor* Muls(const aclTensor* x, float factor, aclOpExecutor* executor) {
  return BuiltIn("Muls", {x}, executor, {{"other", foothill::Scalar::Of(factor)}});
}

const aclTensor* Add(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Add", {a, b}, executor);
}

const aclTensor* Sub(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Sub", {a, b}, executor);
}

const aclTensor* Mul(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Mul", {a, b}, executor);
}

const aclTensor* RealDiv(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Div", {a, b}, executor);
}

const aclTensor* Complex(const aclTensor* real, const aclTensor* imag, op::DataType type,
                         aclOpExecutor* executor) {
  const aclTensor* result = BuiltIn("Complex", {real, imag}, executor);
  return result != nullptr ? Cast(result, type, executor) : nullptr;
}

}  // namespace l0op
