#include "engine/checks.h"

#include <algorithm>
#include <cmath>

#include "ops/arithmetic/declarations.h"

namespace foothill::ops {
namespace {

/// Programs pass alpha = 1.0f with any tensors, so its value decides what it promotes, not its
/// dtype.
std::optional<DType> KindOfValue(const Scalar& alpha) {
  if (alpha.IsWhole()) return {};
  return alpha.number().im != 0 ? DType::kComplex64 : DType::kFloat;
}

/// Whether an integer operand can reach 2^32. Below that, a quotient of doubles truncates exactly.
bool IsWide(const Operand& input) {
  if (input.scalar) return std::abs(input.scalar->number().re) >= 0x1p32;
  return SizeOf(input.view.dtype) == 8;
}

/// The attributes of the kernel that divides 64-bit integers.
void DescribeIntegerDivision(Call& call) {
  for (const Operand& input : call.inputs) {
    call.attributes.push_back({"is signed", Scalar::Of<int8_t>(IsSigned(input.view.dtype))});
  }
  for (const double end : {-HUGE_VAL, HUGE_VAL}) {
    std::byte limit[sizeof(int64_t)];
    Scalar::Of(end).StoreAs(call.out.dtype, limit);
    call.attributes.push_back({"limit", {limit, call.out.dtype}});
  }
}

}  // namespace

Status CheckAdd(Call& call) {
  Scalar& alpha = call.attributes[0].value;
  FOOTHILL_TRY(ResolveDTypes(call, KindOfValue(alpha)));
  if (IsIntegral(call.dtype) && !IsIntegral(alpha.dtype())) {
    alpha = Scalar::Of(static_cast<int64_t>(alpha.number().re));  // So that it wraps.
  }
  return CheckBroadcast(call);
}

Status CheckSub(Call& call) {
  FOOTHILL_TRY(CheckAdd(call));
  if (call.dtype != DType::kBool) return {};
  return InvalidParam("`{}` and `{}` must not promote to BOOL, which has no subtraction",
                      call.inputs[0].name, call.inputs[1].name);
}

Status CheckDiv(Call& call) {
  FOOTHILL_TRY(CheckElementwise(call));
  const auto integral = [](const Operand& input) { return IsIntegral(input.view.dtype); };
  if (KindOf(call.out.dtype) != Kind::kInteger || !std::ranges::all_of(call.inputs, integral)) {
    return {};
  }
  const bool wide = std::ranges::any_of(call.inputs, IsWide);
  call.dtype = call.result_dtype = wide ? DType::kUInt64 : DType::kDouble;
  if (wide) DescribeIntegerDivision(call);
  return {};
}

}  // namespace foothill::ops
