// The element-wise entry points by name, for expressions. Generated code registers them.
#pragma once

#include <string_view>

#include "api/two_phase.h"
#include "engine/fusion/expression.h"

namespace foothill::api {

struct Signature {
  const char* name;  // Without "aclnn".
  const Operator* op;
  std::initializer_list<Argument> parameters;  // Without the output, and without values.
};

/// Keeps a pointer to `signature`. Only for use while the library loads. Returns true.
bool RegisterSignature(const Signature& signature);

/// Null if there is none.
const Signature* FindSignature(std::string_view name);

/// In the place of an optional operand.
inline constexpr ValueId kNoValue = -1;

/// Fails unless `id` is a value of `expression`.
Status CheckValue(const Expression& expression, ValueId id, const char* name);

/// Adds a call of the entry point `name`, with one value for each parameter.
Status ApplyByName(Expression& expression, std::string_view name,
                   std::span<const ValueId> arguments, ValueId& result);

}  // namespace foothill::api
