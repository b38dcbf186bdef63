#include "api/array_call.h"

#include "api/data_types.h"
#include "api/descriptors.h"
#include "engine/array/rules.h"

namespace foothill::api {
namespace {

constexpr size_t kMaxTextBytes = 4096;

class BoundArrayCall : public Composite {
 public:
  explicit BoundArrayCall(const ArrayOperator& op) : op_(op), call_(op) {}

  Status Prepare(std::initializer_list<Argument> arguments) {
    call_.tensors.all.reserve(arguments.size());
    uses_.reserve(arguments.size());
    for (const Argument& argument : arguments) FOOTHILL_TRY(Add(argument));
    FOOTHILL_TRY(call_.Prepare());
    for (size_t i = 0; i < uses_.size(); ++i) {
      if (call_.tensors.all[i].is_open) Redescribe(i, call_.tensors.all[i]);
    }
    return {};
  }

  Status Run() const override {
    return call_.Run([this](size_t i, const View& view) { Redescribe(i, view); });
  }

  size_t tensor_parameters() const override { return tensor_parameters_; }

  void AppendBindings(std::vector<Binding>& bindings) override {
    for (size_t i = 0; i < uses_.size(); ++i) {
      NamedView& view = call_.tensors.all[i];
      if (uses_[i].descriptor == nullptr) continue;
      const bool is_touched = !view.is_output || view.layout != Layout::kUnused;
      bindings.push_back({uses_[i], &view, view.name, view.is_output, is_touched});
    }
  }

 private:
  void Redescribe(size_t i, const View& view) const {
    if (Tensor* tensor = handles<Tensor>.Find(uses_[i].descriptor)) tensor->Redescribe(view);
  }

  Status Add(const Argument& argument) {
    switch (argument.role) {
      case Role::kTensor:
      case Role::kIndex:
      case Role::kCondition:
      case Role::kOutput:
      case Role::kInOut:
      case Role::kTensors:
      case Role::kOutputs:
        FOOTHILL_TRY(AddTensors(argument));
        ++tensor_parameters_;
        return {};
      case Role::kScalar:
      case Role::kScalarInput:
        return AddScalar(argument);
      case Role::kInts:
        return AddIntegers(argument);
      case Role::kText:
        return AddText(argument);
      case Role::kDataType:
        return AddDataType(argument);
      default:
        call_.AddNumber(argument.name, {argument.value, PlainDType(argument.role)});
        return {};
    }
  }

  Status AddTensors(const Argument& argument) {
    if (argument.value == nullptr) return {};
    if (argument.role == Role::kInOut) {
      FOOTHILL_TRY(AddTensor(Role::kTensor, {"self", argument.name}, argument.value));
      return AddTensor(Role::kOutput, {"out", argument.name}, argument.value);
    }
    NamedView view(argument.name, argument.name);
    if (argument.role != Role::kTensors && argument.role != Role::kOutputs) {
      return AddTensor(argument.role, view, argument.value);
    }
    TensorList* list = nullptr;
    FOOTHILL_TRY(Lookup(argument.value, argument.name, list));
    for (const void* item : list->items) {
      ++view.item;
      const Role role = argument.role == Role::kOutputs ? Role::kOutput : Role::kTensor;
      if (const Status status = AddTensor(role, view, item); !status.ok()) {
        return Fail(status.fault(), "{} (at item {})", status.message(), view.item);
      }
    }
    return {};
  }

  Status AddTensor(Role role, NamedView view, const void* descriptor) {
    Tensor* tensor = nullptr;
    FOOTHILL_TRY(Lookup(descriptor, view.name, tensor));
    view.is_output = role == Role::kOutput;
    view.is_open = view.is_output && tensor->is_open();
    if (view.is_open) {
      view.shape = view.strides = {0};  // As it stays if the operator has no result for it.
    } else {
      FOOTHILL_TRY(tensor->AsArgument(view.name, view));
    }
    if (role == Role::kIndex) FOOTHILL_TRY(CheckDType(view, {DType::kInt32, DType::kInt64}));
    if (role == Role::kCondition) FOOTHILL_TRY(CheckDType(view, {DType::kBool, DType::kUInt8}));
    if (role == Role::kTensor) FOOTHILL_TRY(CheckDType(view, op_.dtypes));
    const auto item = static_cast<size_t>(std::max(view.item, 0));
    uses_.push_back({descriptor, tensor_parameters_, item, tensor->offset_bytes()});
    call_.tensors.all.push_back(view);
    return {};
  }

  Status AddScalar(const Argument& argument) {
    if (argument.value == nullptr) return {};
    ScalarObject* scalar = nullptr;
    FOOTHILL_TRY(Lookup(argument.value, argument.name, scalar));
    if (argument.role == Role::kScalar) {
      call_.AddNumber(argument.name, scalar->value);
      return {};
    }
    call_.AddScalarTensor(argument.name, scalar->value);
    uses_.emplace_back();
    return CheckDType(call_.tensors.all.back(), op_.dtypes);
  }

  Status AddIntegers(const Argument& argument) {
    if (argument.value == nullptr) return {};
    IntArray* array = nullptr;
    FOOTHILL_TRY(Lookup(argument.value, argument.name, array));
    call_.AddIntegers(argument.name, array->items);
    return {};
  }

  Status AddText(const Argument& argument) {
    const auto* text = static_cast<const char*>(argument.value);
    call_.text.assign(text, strnlen(text, kMaxTextBytes + 1));
    if (call_.text.size() <= kMaxTextBytes) return {};
    return InvalidParam("`{}` must have at most {} bytes, but has more", argument.name,
                        kMaxTextBytes);
  }

  Status AddDataType(const Argument& argument) {
    const auto given = static_cast<aclDataType>(Scalar(argument.value, DType::kInt32).integer());
    call_.dtype = ToDType(given);
    if (call_.dtype || given == ACL_DT_UNDEFINED) return {};
    return UnsupportedDataType(argument.name, given);
  }

  const ArrayOperator& op_;
  ArrayCall call_;
  std::vector<TensorUse> uses_;  // Of each of the call's tensors. A scalar has no descriptor.
  size_t tensor_parameters_ = 0;
};

}  // namespace

Status PlanArrayCall(const ArrayOperator& op, std::initializer_list<Argument> arguments,
                     std::unique_ptr<Composite>& planned) {
  auto call = std::make_unique<BoundArrayCall>(op);
  FOOTHILL_TRY(call->Prepare(arguments));
  planned = std::move(call);
  return {};
}

}  // namespace foothill::api
