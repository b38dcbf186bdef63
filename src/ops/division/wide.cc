// Whole division where a scalar or rank-0 operand may lie outside the operation's dtype. Wrapped
// first, 256 would divide UINT8 values by 0.
#include <utility>

#include "engine/elementwise.h"
#include "engine/wide_integers.h"
#include "ops/division/checks.h"
#include "ops/division/declarations.h"

namespace foothill::ops {
namespace {

WideInteger Divide(WholePart part, WideInteger a, WideInteger b) {
  if (part == WholePart::kCommonDivisor) {
    while (b != 0) a = std::exchange(b, a % b);
    return a < 0 ? -a : a;
  }
  if (b == 0) return 0;
  const bool floors = part == WholePart::kFloor || part == WholePart::kRestOfFloor;
  const WideInteger quotient = a / b - (floors && a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  return part == WholePart::kFloor || part == WholePart::kTruncated ? quotient : a - quotient * b;
}

void DivideEach(const Strip& strip) {
  const auto part = static_cast<WholePart>(strip.attributes->Get<uint64_t>(0));
  const auto signs = strip.attributes->Get<uint64_t>(1);
  for (int64_t i = 0; i < strip.count; ++i) {
    const auto load = [&](int input) {
      const auto* bits = reinterpret_cast<const uint64_t*>(strip.data[input]);
      return WideValue(bits[(strip.repeated >> input & 1U) != 0 ? 0 : i], signs, input);
    };
    reinterpret_cast<uint64_t*>(strip.data[2])[i] =
        static_cast<uint64_t>(Divide(part, load(0), load(1)));
  }
}

constexpr Operator kWideDivision = InternalCopy(kGcd, "WideDivision");
constexpr KernelTable kTable = {{DType::kUInt64, {DivideEach, 1, 2, 1, {8, 8, 8}}}};
[[maybe_unused]] const bool kWideRegistered =
    RegisterElementwise(kWideDivision, {{&kTable, &kTable, &kTable, &kTable}});

}  // namespace

void UseWideDivision(Call& call, WholePart part) {
  call.attributes.push_back({"part", Scalar::Of(static_cast<uint8_t>(part))});
  call.written_dtype = DType::kUInt64;
  UseWideIntegers(call, kWideDivision);
}

}  // namespace foothill::ops
