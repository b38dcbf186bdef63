// The measure of error. One ULP is the spacing of the dtype's values at the exact result.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "catalog/catalog.h"
#include "support/dtypes.h"

namespace foothill::testing {

struct Expected {
  Value value;

  /// If set, the size that ULPs are counted at, for results whose terms may cancel.
  std::optional<Exact> scale = {};
};

/// The larger error of the two parts. A wrong integer, NaN or sign of zero is infinitely wrong.
double UlpError(const Value& got, const Expected& expected, aclDataType dtype);

/// The same for a real dtype narrower than double, which a double judges well and much faster.
/// It is inline, and calls nothing, because a sweep runs it 2^32 times.
inline double UlpError(double got, double exact, const TypeInfo& type) {
  const auto power_of_two = [](int64_t n) { return std::bit_cast<double>((n + 1023) << 52); };
  const auto bits = std::bit_cast<int64_t>(exact);
  if (got == 0 && std::signbit(got) != std::signbit(exact)) return kInf;
  double difference = std::abs(got - exact);
  if (!(difference < kInf)) {
    if (got == exact || (std::isnan(got) && std::isnan(exact))) return 0;
    if (std::isnan(got) || !std::isfinite(exact)) return kInf;
    const double limit = power_of_two(type.max_exponent() + 1);
    difference = std::abs(std::copysign(limit, got) - std::clamp(exact, -limit, limit));
  }
  const int64_t exponent = std::clamp<int64_t>((bits >> 52 & 0x7ff) - 1023, 1 - type.max_exponent(),
                                               type.max_exponent());
  return difference * power_of_two(type.digits - 1 - exponent);
}

/// On the current engine.
double DeclaredBound(const catalog::EntryPoint& entry, aclDataType result);

}  // namespace foothill::testing
