#include "api/arguments.h"

#include <bit>
#include <cstring>

#include "api/data_types.h"
#include "api/descriptors.h"
#include "api/strict_calls.h"
#include "hostcheck/checks.h"

namespace foothill::api {
namespace {

constexpr size_t kMaxTextBytes = 4096;

struct FoundTensor {
  const void* handle;
  const Tensor* tensor;
};
using FoundTensors = InlineVector<FoundTensor, kMostParameters>;

void Redescribe(const void* handle, const View& view) {
  if (Tensor* tensor = handles<Tensor>.Find(handle)) tensor->Redescribe(view);
}

class ArgumentReader {
 public:
  ArgumentReader(const Operator& op, Planner& planner, size_t& tensor_parameters)
      : op_(op), planner_(planner), tensor_parameters_(tensor_parameters) {}

  Status Read(const Parameter& parameter, const void* raw, Given& given) {
    const size_t index = parameter.role == Role::kInOut ? 0 : tensor_parameters_;
    if (parameter.role < Role::kInOut) ++tensor_parameters_;
    if (raw == nullptr) return {};
    const char* name = parameter.name;
    switch (parameter.role) {
      case Role::kTensor:
      case Role::kCondition:
      case Role::kIndex:
        return ReadInput(raw, index, *planner_.AddArguments<Value>(name), given,
                         parameter.takes_nibbles);
      case Role::kOutput:
      case Role::kInOut: {
        Output& out = *given.emplace<Output*>(planner_.AddArguments<Output>(name));
        out.is_exclusive = true;
        return ReadOutput(raw, index, out);
      }
      case Role::kTensors:
      case Role::kOutputs:
        return ReadList(parameter, raw, index, given);
      case Role::kScalar:
      case Role::kScalarInput: {
        ScalarObject* scalar = nullptr;
        FOOTHILL_TRY(Lookup(raw, name, scalar));
        if (parameter.role == Role::kScalar) return given.emplace<Scalar>(scalar->value), Status();
        given = &planner_.Constant(name, scalar->value);
        return {};
      }
      case Role::kInts: {
        IntArray* array = nullptr;
        FOOTHILL_TRY(Lookup(raw, name, array));
        given = Integers(array->items);
        return {};
      }
      case Role::kMask:
        return ReadMask(name, raw, given);
      case Role::kScalars:
        return ReadScalars(name, raw, given);
      case Role::kText: {
        const auto* text = static_cast<const char*>(raw);
        const size_t size = strnlen(text, kMaxTextBytes + 1);
        given = std::string_view(text, size);
        if (size <= kMaxTextBytes) return {};
        return InvalidParam("`{}` must have at most {} bytes, but has more", name, kMaxTextBytes);
      }
      default:
        return ReadPlain(parameter, raw, given);
    }
  }

 private:
  static Status ReadInput(const void* handle, size_t index, Value& value, Given& given,
                          bool takes_nibbles = false) {
    Tensor* tensor = nullptr;
    FOOTHILL_TRY(Lookup(handle, value.name, tensor));
    FOOTHILL_TRY(takes_nibbles ? tensor->AsPackedArgument(value)
                               : tensor->AsArgument(value.name, value));
    tensor->Attach(value, handle, index);
    given.emplace<const Operand*>(&value);
    return {};
  }

  Status ReadOutput(const void* handle, size_t index, Output& out) const {
    Tensor* tensor = nullptr;
    FOOTHILL_TRY(Lookup(handle, out.name, tensor));
    const bool opens = tensor->is_open() && op_.plan != nullptr;
    if (!opens) FOOTHILL_TRY(tensor->AsArgument(out.name, out));
    tensor->Attach(out, handle, index);
    out.resize = Redescribe;
    if (opens) out.Open(), planner_.plan().has_open_outputs = true;
    return {};
  }

  Status ReadMask(const char* name, const void* handle, Given& given) {
    BoolArray* array = nullptr;
    FOOTHILL_TRY(Lookup(handle, name, array));
    auto* flags = planner_.plan().Allocate<int64_t>(array->items.size());
    std::ranges::copy(array->items, flags);
    given = Integers(flags, array->items.size());
    return {};
  }

  Status ReadScalars(const char* name, const void* handle, Given& given) {
    ScalarList* list = nullptr;
    FOOTHILL_TRY(Lookup(handle, name, list));
    auto* constants = planner_.plan().Allocate<Operand>(list->items.size());
    for (int i = 0; const void* item : list->items) {
      ScalarObject* scalar = nullptr;
      FOOTHILL_TRY(Lookup(item, name, scalar));
      std::construct_at(constants + i, planner_.Constant(name, scalar->value))->item = i;
      ++i;
    }
    given = Operands(constants, list->items.size());
    return {};
  }

  /// The items of a list of outputs may overlap: they are written in their order.
  Status ReadList(const Parameter& parameter, const void* handle, size_t index, Given& given) {
    TensorList* list = nullptr;
    FOOTHILL_TRY(Lookup(handle, parameter.name, list));
    const size_t count = list->items.size();
    const bool is_output = parameter.role == Role::kOutputs;
    Output* outputs = planner_.AddArguments<Output>(parameter.name, is_output ? count : 0);
    Value* values = planner_.AddArguments<Value>(parameter.name, is_output ? 0 : count);
    auto* inputs = planner_.plan().Allocate<Operand>(is_output ? 0 : count);
    for (size_t i = 0; i < count; ++i) {
      (is_output ? outputs[i] : values[i]).item = static_cast<int>(i);
      const Status status = is_output ? ReadOutput(list->items[i], index, outputs[i])
                                      : ReadInput(list->items[i], index, values[i], given);
      if (!status.ok()) return Fail(status.fault(), "{} (at item {})", status.message(), i);
      if (!is_output) std::construct_at(inputs + i, values[i]);
    }
    given = is_output ? Given(std::span(outputs, count)) : Given(Operands(inputs, count));
    return {};
  }

  const Operator& op_;
  Planner& planner_;
  size_t& tensor_parameters_;
};

/// Also finds the tensors, in their order. Anything but the plainest argument spoils the key.
void AddToKey(const Parameter& parameter, const void* raw, PlanKey& key, FoundTensors& found) {
  if (raw == nullptr) return key.Add(-1);
  const auto add_number = [&](const Scalar& x) {
    key.Add(x.dtype(), x.integer(), std::bit_cast<int64_t>(x.number().re),
            std::bit_cast<int64_t>(x.number().im));
  };
  switch (parameter.role) {
    case Role::kTensor:
    case Role::kCondition:
    case Role::kIndex:
    case Role::kOutput:
    case Role::kInOut: {
      const Tensor* tensor = handles<Tensor>.Find(raw);
      const View* view = tensor != nullptr ? tensor->PlainView() : nullptr;
      if (view == nullptr) return key.Spoil();
      key.Add(view->rank() << 8 | IndexOf(view->dtype));
      for (int axis = 0; axis < view->rank(); ++axis)
        key.Add(view->shape[axis], view->strides[axis]);
      return found.push_back({raw, tensor});
    }
    case Role::kScalar:
    case Role::kScalarInput: {
      const ScalarObject* scalar = handles<ScalarObject>.Find(raw);
      return scalar != nullptr ? add_number(scalar->value) : key.Spoil();
    }
    case Role::kInts: {
      const IntArray* array = handles<IntArray>.Find(raw);
      if (array == nullptr || array->items.size() > 2 * kMaxRank) return key.Spoil();
      key.Add(array->items.size());
      for (const int64_t item : array->items) key.Add(item);
      return;
    }
    case Role::kNumber:
    case Role::kDataType:
      return add_number({raw, parameter.number});
    default:
      return key.Spoil();
  }
}

}  // namespace

Status ReadPlain(const Parameter& parameter, const void* raw, Given& given) {
  const Scalar& number = given.emplace<Scalar>(raw, parameter.number);
  if (parameter.role != Role::kDataType) return {};
  const auto code = static_cast<aclDataType>(number.integer());
  const std::optional<DType> dtype = ToDType(code);
  given = GivenOf(dtype);
  if (dtype || (code == ACL_DT_UNDEFINED && parameter.optional)) return {};
  return UnsupportedDataType(parameter.name, code);
}

aclnnStatus PlanOperator(CallSite site, const Signature& signature, const void* const* raw,
                         uint64_t* workspace_size, aclOpExecutor** executor) {
  return AclnnCall(site.function, [&] {
    PlanKey key(&signature);
    FoundTensors found;
    for (const void* const* next = raw; const Parameter& parameter : signature.parameters) {
      if (!parameter.optional) FOOTHILL_TRY(CheckNotNull(*next, parameter.name));
      AddToKey(parameter, *next++, key, found);
    }
    const auto describe = [&](Planner& planner, Executor& made) {
      ArgumentReader reader(*signature.op, planner, made.tensor_parameters);
      AllGiven given;
      for (size_t i = 0; const Parameter& parameter : signature.parameters) {
        FOOTHILL_TRY(reader.Read(parameter, raw[i++], given.emplace_back()));
      }
      FOOTHILL_TRY(planner.Call(*signature.op, given.begin()));
      // What an operator inside it picks from need not be the first argument.
      planner.plan().picks = signature.op->picks;
      return hostcheck::IsStrict() ? BorrowArguments(site, signature, raw, made) : Status();
    };
    const auto rebind = [&](Plan& plan) {
      for (Value* value = plan.arguments; const auto& [handle, tensor] : found) {
        tensor->Attach(*value, handle, value->descriptor.index);
        plan.Follow(*value);
        value = value->next_argument;
      }
    };
    return PlanExecutor(key, workspace_size, executor, describe, rebind);
  });
}

}  // namespace foothill::api
