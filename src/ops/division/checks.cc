#include "ops/division/checks.h"

#include <algorithm>

#include "ops/division/declarations.h"

namespace foothill::ops {

Status CheckWholeDivision(Call& call, WholePart part) {
  FOOTHILL_TRY(CheckElementwise(call));
  if (call.dtype == DType::kBool) {
    return InvalidParam("`{}` and `{}` must not promote to BOOL, which has no division",
                        call.inputs[0].name, call.inputs[1].name);
  }
  const auto fits = [&](const Operand& input) { return Holds(call.dtype, input); };
  if (IsIntegral(call.dtype) && !std::ranges::all_of(call.inputs, fits))
    UseWideDivision(call, part);
  return {};
}

Status CheckFmod(Call& call) { return CheckWholeDivision(call, WholePart::kRestOfTruncated); }
Status CheckRemainder(Call& call) { return CheckWholeDivision(call, WholePart::kRestOfFloor); }
Status CheckGcd(Call& call) { return CheckWholeDivision(call, WholePart::kCommonDivisor); }

}  // namespace foothill::ops
