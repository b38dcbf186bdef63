#include "api/signature.h"

#include <fmt/format.h>

#include <cmath>

#include "api/data_types.h"
#include "core/text.h"

namespace foothill::api {
namespace {

std::map<std::string_view, const Signature*>& Signatures() {
  static auto* const signatures = new std::map<std::string_view, const Signature*>;
  return *signatures;
}

/// A scalar as the C type of a parameter that is no aclScalar.
Status AddPlain(const Argument& parameter, const Scalar& given, Call& call) {
  const DType dtype = PlainDType(parameter.role);
  const double limit = dtype == DType::kInt32 ? 0x1p31 : 0x1p63;
  const auto [re, im] = given.number();
  if (im != 0 || (IsSigned(dtype) && (!given.IsWhole() || std::abs(re) > limit - 1))) {
    return InvalidParam("`{}` must be a value of {}, but is {}", parameter.name, NameOf(dtype),
                        ToString(given));
  }
  alignas(double) std::byte plain[sizeof(double)];
  given.StoreAs(dtype, plain);
  return AddPlainAttribute({parameter.role, parameter.name, plain, false}, call);
}

Status AddArgument(const Expression& expression, const Argument& parameter, ValueId id,
                   Call& call) {
  if (id == kNoValue && parameter.optional) return {};
  FOOTHILL_TRY(CheckValue(expression, id, parameter.name));
  const ExpressionValue& value = expression[id];
  if (parameter.role == Role::kCondition && value.scalar) {
    return InvalidParam("`{}` must be a tensor, but is the scalar {}", parameter.name,
                        ToString(*value.scalar));
  }
  const bool takes_tensor = parameter.role == Role::kTensor || parameter.role == Role::kCondition;
  if (!takes_tensor && !value.scalar) {
    return InvalidParam("`{}` must be a scalar, but is a tensor of shape {}", parameter.name,
                        ToString(value.view.shape));
  }
  if (takes_tensor || parameter.role == Role::kScalarInput) {
    call.inputs.push_back(expression.AsOperand(parameter.name, id));
    call.inputs.back().is_condition = parameter.role == Role::kCondition;
    return {};
  }
  if (parameter.role != Role::kScalar) return AddPlain(parameter, *value.scalar, call);
  call.attributes.push_back({parameter.name, *value.scalar});
  return {};
}

Status AddCall(Expression& expression, const Signature& signature,
               std::span<const ValueId> arguments, ValueId& result) {
  if (arguments.size() != signature.parameters.size()) {
    std::vector<std::string> names;
    for (const Argument& parameter : signature.parameters) {
      names.push_back(fmt::format("`{}`", parameter.name));
    }
    return InvalidParam("`count` must be {}, for {}, but is {}", names.size(),
                        ListInWords(names, "and"), arguments.size());
  }
  Call call(*signature.op);
  for (size_t i = 0; const Argument& parameter : signature.parameters) {
    FOOTHILL_TRY(AddArgument(expression, parameter, arguments[i++], call));
  }
  return expression.AddCall(call, result);
}

}  // namespace

bool RegisterSignature(const Signature& signature) {
  return Signatures().emplace(signature.name, &signature).second;
}

const Signature* FindSignature(std::string_view name) {
  const auto found = Signatures().find(name);
  return found != Signatures().end() ? found->second : nullptr;
}

Status CheckValue(const Expression& expression, ValueId id, const char* name) {
  if (id >= 0 && id < expression.size()) return {};
  return InvalidParam("`{}` must be one of the {} values of the expression, but is {}", name,
                      expression.size(), id);
}

Status ApplyByName(Expression& expression, std::string_view name,
                   std::span<const ValueId> arguments, ValueId& result) {
  const Signature* signature = FindSignature(name);
  if (signature == nullptr) {
    return InvalidParam(
        "`op` must name an element-wise operator of this build, without \"aclnn\", but is {:?}",
        name.substr(0, 100));
  }
  const Status status = AddCall(expression, *signature, arguments, result);
  return status.ok() ? Status() : Fail(status.fault(), "{}: {}", name, status.message());
}

}  // namespace foothill::api
