// Entry points by name, for expressions and acltensor.
#pragma once

#include <string_view>

#include "api/arguments.h"
#include "engine/call.h"

namespace foothill::api {

/// Keeps a pointer to `signature`. Generated code calls it while the library loads. Returns true.
bool RegisterSignature(const Signature& signature);

/// Null if there is none.
const Signature* FindSignature(std::string_view name);

/// Plans a call of `signature`. It has an operand or null for each parameter but its last, the
/// output. If any argument is a list, `lists` has its items or null for each.
Status ApplySignature(Planner& planner, const Signature& signature,
                      std::span<const Operand* const> arguments, Operand& result,
                      std::span<const std::vector<Operand>* const> lists = {});

}  // namespace foothill::api
