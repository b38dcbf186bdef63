#include "api/executor.h"

#include <algorithm>

#include "api/data_types.h"
#include "api/descriptors.h"

namespace foothill::api {

Status Executor::Add(const Argument& argument) {
  auto& attributes = plan_.call().attributes;
  const auto add_plain = [&](DType dtype) {
    attributes.push_back({argument.name, {argument.value, dtype}});
    return Status();
  };
  switch (argument.role) {
    case Role::kTensor:
    case Role::kCondition:
    case Role::kOutput:
    case Role::kInOut:
      return AddTensor(argument);
    case Role::kScalarInput:
    case Role::kScalar:
      return AddScalar(argument);
    case Role::kInt:
      return add_plain(DType::kInt64);
    case Role::kInt32:
      return add_plain(DType::kInt32);
    case Role::kBool:
      return add_plain(DType::kBool);
    case Role::kFloat:
      return add_plain(DType::kFloat);
    case Role::kDouble:
      return add_plain(DType::kDouble);
    case Role::kDataType:
      const auto given = *static_cast<const aclDataType*>(argument.value);
      const std::optional<DType> dtype = ToDType(given);
      if (!dtype) return UnsupportedDataType(argument.name, given);
      attributes.push_back({argument.name, Scalar::Of(IndexOf(*dtype))});
      break;
  }
  return {};
}

Status Executor::AddTensor(const Argument& argument) {
  Call& call = plan_.call();
  ++tensor_parameters_;
  if (argument.value == nullptr) return {};
  if (argument.role != Role::kOutput) {
    Operand& input = call.inputs.emplace_back(argument.name);
    input.is_condition = argument.role == Role::kCondition;
    FOOTHILL_TRY(Bind(argument, input.view));
    if (argument.role != Role::kInOut) return {};
  }
  call.out_name = argument.name;
  return Bind(argument, call.out);
}

Status Executor::Bind(const Argument& argument, View& view) {
  Tensor* tensor = nullptr;
  FOOTHILL_TRY(Lookup(argument.value, argument.name, tensor));
  bindings_.push_back({argument.value, tensor_parameters_ - 1, tensor->offset_bytes(), &view});
  return tensor->AsArgument(argument.name, view);
}

Status Executor::AddScalar(const Argument& argument) {
  if (argument.value == nullptr) return {};
  ScalarObject* scalar = nullptr;
  FOOTHILL_TRY(Lookup(argument.value, argument.name, scalar));
  if (argument.role == Role::kScalar) {
    plan_.call().attributes.push_back({argument.name, scalar->value});
  } else {
    Operand& input = plan_.call().inputs.emplace_back(argument.name);
    input.view.dtype = scalar->value.dtype();
    input.scalar = scalar->value;
  }
  return {};
}

Status Executor::Rebind(size_t index, const void* tensor, void* data) {
  FOOTHILL_TRY(CheckNotNull(tensor, "tensor"));
  if (index >= tensor_parameters_) {
    return InvalidParam("`index` must be below {}, the number of tensors in the call, but is {}",
                        tensor_parameters_, index);
  }
  // Programs disagree on how to count optional tensors, so the descriptor decides if it can.
  const bool known = std::ranges::count(bindings_, tensor, &Binding::tensor) > 0;
  if (!known) FOOTHILL_TRY(CheckAlive<Tensor>(tensor, "tensor"));
  for (const Binding& binding : bindings_) {
    if (known ? binding.tensor != tensor : binding.index != index) continue;
    FOOTHILL_TRY(BindData("tensor", data, binding.offset_bytes, *binding.view));
  }
  if (Tensor* descriptor = handles<Tensor>.Find(tensor)) descriptor->set_data(data);
  return {};
}

}  // namespace foothill::api
