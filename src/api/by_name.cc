#include "api/by_name.h"

#include <cmath>

namespace foothill::api {
namespace {

std::map<std::string_view, const Signature*>& Signatures() {
  static auto* const signatures = new std::map<std::string_view, const Signature*>;
  return *signatures;
}

/// A scalar as the C type of a parameter that is no aclScalar.
Status ConvertPlain(const Parameter& parameter, const Scalar& scalar, Given& given) {
  const DType dtype = parameter.number;
  const double limit = dtype == DType::kInt32 ? 0x1p31 : 0x1p63;
  const auto [re, im] = scalar.number();
  if (im != 0 || (IsSigned(dtype) && (!scalar.IsWhole() || std::abs(re) > limit - 1))) {
    return InvalidParam("`{}` must be a value of {}, but is {}", parameter.name, NameOf(dtype),
                        ToString(scalar));
  }
  alignas(double) std::byte plain[sizeof(double)];
  scalar.StoreAs(dtype, plain);
  return ReadPlain(parameter, plain, given);
}

/// `given` refers to one of `tensors` and `integers`.
Status ConvertList(const Parameter& parameter, Operands items, std::vector<Operand>& tensors,
                   std::vector<int64_t>& integers, Given& given) {
  const bool of_tensors = parameter.role == Role::kTensors;
  if (!of_tensors && parameter.role != Role::kInts) {
    return InvalidParam("`{}` must not be a list, but is one of {}", parameter.name, items.size());
  }
  for (int i = 0; Operand item : items) {
    item.name = parameter.name;
    item.item = i++;
    if (of_tensors == item.scalar.has_value()) {
      return InvalidParam("{} must be a {}, but is not", item.Label(),
                          of_tensors ? "tensor" : "scalar");
    }
    if (of_tensors) {
      tensors.push_back(item);
    } else {
      FOOTHILL_TRY(
          ConvertPlain({Role::kNumber, item.name, false, DType::kInt64}, *item.scalar, given));
      integers.push_back(std::get<Scalar>(given).integer());
    }
  }
  given = of_tensors ? Given(Operands(tensors)) : Given(Integers(integers));
  return {};
}

Status ConvertArgument(const Parameter& parameter, const Operand& argument, bool is_elementwise,
                       Given& given) {
  if (parameter.role == Role::kInts || parameter.role == Role::kTensors) {
    return InvalidParam("`{}` must be a list, but is a single value", parameter.name);
  }
  const bool needs_tensor =
      parameter.role == Role::kCondition || (parameter.role == Role::kTensor && !is_elementwise);
  if (needs_tensor && argument.scalar) {
    return InvalidParam("`{}` must be a tensor, but is the scalar {}", parameter.name,
                        ToString(*argument.scalar));
  }
  const bool takes_tensor = parameter.role == Role::kTensor || parameter.role == Role::kCondition;
  if (!takes_tensor && !argument.scalar) {
    return InvalidParam("`{}` must be a scalar, but is a tensor of shape {}", parameter.name,
                        ToString(argument.shape));
  }
  if (takes_tensor || parameter.role == Role::kScalarInput) return given = &argument, Status();
  if (parameter.role == Role::kScalar) return given = *argument.scalar, Status();
  return ConvertPlain(parameter, *argument.scalar, given);
}

}  // namespace

bool RegisterSignature(const Signature& signature) {
  return Signatures().emplace(signature.name, &signature).second;
}

const Signature* FindSignature(std::string_view name) {
  const auto found = Signatures().find(name);
  return found != Signatures().end() ? found->second : nullptr;
}

Status ApplySignature(Planner& planner, const Signature& signature,
                      std::span<const Operand* const> arguments, Operand& result,
                      std::span<const std::vector<Operand>* const> lists) {
  const bool is_elementwise = signature.view == nullptr && signature.op->plan == nullptr;
  std::vector<Operand> tensors;  // No signature has two lists of one kind.
  std::vector<int64_t> integers;
  InlineVector<Operand, Call::kMaxInputs + kMaxAttributes> named;
  AllGiven given;
  for (const Operand* argument : arguments) {
    const Parameter& parameter = signature.parameters[given.size()];
    given.emplace_back();
    if (argument == nullptr) continue;
    if (const auto* list = lists.empty() ? nullptr : lists[given.size() - 1]) {
      FOOTHILL_TRY(ConvertList(parameter, *list, tensors, integers, given.back()));
      continue;
    }
    named.emplace_back(*argument).name = parameter.name;
    FOOTHILL_TRY(ConvertArgument(parameter, named.back(), is_elementwise, given.back()));
  }
  if (signature.view != nullptr) return signature.view(planner, given.begin(), result);
  Output& out = planner.NewResult();
  given.push_back(&out);
  FOOTHILL_TRY(planner.Call(*signature.op, given.begin()));
  result = out;
  return {};
}

}  // namespace foothill::api
