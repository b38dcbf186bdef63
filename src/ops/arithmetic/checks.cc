#include "engine/checks.h"

#include <algorithm>
#include <cmath>

#include "ops/arithmetic/declarations.h"

namespace foothill::ops {
namespace {

/// Programs pass alpha = 1.0f with any tensors, so its value decides what it promotes, not its
/// dtype.
std::optional<DType> KindOfValue(const Scalar& alpha) {
  const auto [re, im] = alpha.number();
  if (im != 0) return DType::kComplex64;
  if (IsIntegral(alpha.dtype()) || (std::abs(re) < 0x1p63 && re == std::trunc(re))) return {};
  return DType::kFloat;
}

/// A dtype in which the truncated quotient of the call's integers is exact. Only UINT64 against a
/// negative number has none, and is divided as DOUBLE, which is what promotes the two.
DType QuotientDType(const Call& call) {
  bool wide = false;
  bool above_int64 = false;
  bool negative = false;
  for (const Operand& input : call.inputs) {
    const DType dtype = input.view.dtype;
    if (input.scalar) {
      const bool top_bit = input.scalar->integer() < 0;
      wide |= std::abs(input.scalar->number().re) >= 0x1p32;
      above_int64 |= top_bit && IsUnsigned(dtype);
      negative |= top_bit && !IsUnsigned(dtype);
    } else {
      wide |= SizeOf(dtype) == 8;
      above_int64 |= dtype == DType::kUInt64;
      negative |= dtype != DType::kBool && !IsUnsigned(dtype);
    }
  }
  if (!wide || (above_int64 && negative)) return DType::kDouble;  // Exact below 2^32, and faster.
  return negative ? DType::kInt64 : DType::kUInt64;
}

/// Adds the range of `out`, as far as `T` has it, for the quotient to saturate to.
template <class T>
void AddOutputRange(Call& call) {
  for (const double bound : {-HUGE_VAL, HUGE_VAL}) {
    std::byte element[sizeof(int64_t)];
    Scalar::Of(bound).StoreAs(call.out.dtype, element);
    const Scalar limit(element, call.out.dtype);
    const bool fits = std::is_signed_v<T> ? limit.number().re < 0x1p63 : limit.number().re >= 0;
    call.attributes.push_back({"", fits ? limit : Scalar::Of(bound)});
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
  if (KindOf(call.out.dtype) == Kind::kInteger &&
      std::all_of(call.inputs.begin(), call.inputs.end(), integral)) {
    call.dtype = call.result_dtype = QuotientDType(call);
    if (call.dtype == DType::kInt64) AddOutputRange<int64_t>(call);
    if (call.dtype == DType::kUInt64) AddOutputRange<uint64_t>(call);
  }
  return {};
}

}  // namespace foothill::ops
