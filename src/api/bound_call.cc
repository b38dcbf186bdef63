#include "api/bound_call.h"

#include "api/data_types.h"
#include "api/descriptors.h"

namespace foothill::api {

Status AddPlainAttribute(const Argument& argument, Call& call) {
  Scalar value(argument.value, PlainDType(argument.role));
  if (argument.role == Role::kDataType) {
    const auto given = static_cast<aclDataType>(value.integer());
    const std::optional<DType> dtype = ToDType(given);
    if (!dtype) return UnsupportedDataType(argument.name, given);
    value = Scalar::Of(IndexOf(*dtype));
  }
  call.attributes.push_back({argument.name, value});
  return {};
}

Status BoundCall::Prepare(std::initializer_list<Argument> arguments) {
  for (const Argument& argument : arguments) FOOTHILL_TRY(Add(argument));
  return plan_.Prepare();
}

Status BoundCall::Add(const Argument& argument) {
  switch (argument.role) {
    case Role::kTensor:
    case Role::kCondition:
    case Role::kOutput:
    case Role::kInOut:
      return AddTensor(argument);
    case Role::kTensorList:
    case Role::kOutputList:
      return AddListItem(argument);
    case Role::kScalarInput:
    case Role::kScalar:
      return AddScalar(argument);
    default:
      return AddPlainAttribute(argument, plan_.call());
  }
}

Status BoundCall::AddTensor(const Argument& argument, size_t item) {
  const size_t index = tensor_parameters_++;
  if (argument.value == nullptr && argument.optional) return {};
  Tensor* tensor = nullptr;
  FOOTHILL_TRY(Lookup(argument.value, argument.name, tensor));
  const TensorUse use{argument.value, index, item, tensor->offset_bytes()};
  Call& call = plan_.call();
  if (argument.role != Role::kOutput) {
    Operand& input = call.inputs.emplace_back(argument.name);
    input.is_condition = argument.role == Role::kCondition;
    input.source = inputs_.size();
    inputs_.push_back(use);
    FOOTHILL_TRY(tensor->AsArgument(argument.name, input.view));
    if (argument.role != Role::kInOut) return {};
  }
  call.out_name = argument.name;
  out_ = use;
  return tensor->AsArgument(argument.name, call.out);
}

Status BoundCall::AddListItem(const Argument& argument) {
  TensorList* list = nullptr;
  FOOTHILL_TRY(Lookup(argument.value, argument.name, list));
  const Role role = argument.role == Role::kTensorList ? Role::kTensor : Role::kOutput;
  return AddTensor({role, argument.name, list->items[item_], false}, item_);
}

Status BoundCall::AddScalar(const Argument& argument) {
  if (argument.value == nullptr) return {};
  ScalarObject* scalar = nullptr;
  FOOTHILL_TRY(Lookup(argument.value, argument.name, scalar));
  if (argument.role == Role::kScalar) {
    plan_.call().attributes.emplace_back(argument.name, scalar->value);
  } else {
    Operand& input = plan_.call().inputs.emplace_back(argument.name);
    input.view.dtype = scalar->value.dtype();
    input.scalar = scalar->value;
  }
  return {};
}

void BoundCall::AppendBindings(std::vector<Binding>& bindings) {
  for (Operand& input : plan_.call().inputs) {
    if (!input.scalar) bindings.push_back({inputs_[input.source], &input.view, input.name, false});
  }
  bindings.push_back({out_, &plan_.call().out, plan_.call().out_name, true});
}

}  // namespace foothill::api
