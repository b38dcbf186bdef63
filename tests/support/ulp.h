// The measure of error. One ULP is the spacing of the dtype's values at the exact result.
#pragma once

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
/// It is inline, and can be vectorised, because a sweep runs it 2^32 times.
inline double UlpError(double got, double exact, const TypeInfo& type) {
  const auto power_of_two = [](int64_t n) { return std::bit_cast<double>((n + 1023) << 52); };
  const auto bits = std::bit_cast<int64_t>(exact);
  const int64_t top = type.max_exponent();
  const int64_t field = (bits >> 52 & 0x7ff) - 1023;
  const int64_t exponent = field < 1 - top ? 1 - top : field > top ? top : field;

  // Infinity stands for the first value past the largest, and for all beyond that.
  const double short_of_limit = power_of_two(top + 1) - std::copysign(1.0, got) * exact;
  const double of_infinity = short_of_limit < 0 ? 0 : short_of_limit;
  const double difference = std::abs(got) == kInf ? of_infinity : std::abs(got - exact);
  double error = difference * power_of_two(type.digits - 1 - exponent);
  error = got == 0 && (std::bit_cast<int64_t>(got) ^ bits) < 0 ? kInf : error;
  const double of_nan = std::isnan(got) == std::isnan(exact) ? 0 : kInf;
  return std::isunordered(got, exact) ? of_nan : error;
}

/// On the current engine.
double DeclaredBound(const catalog::EntryPoint& entry, aclDataType result);

}  // namespace foothill::testing
