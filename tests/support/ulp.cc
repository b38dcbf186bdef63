#include "support/ulp.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "support/invoke.h"

namespace foothill::testing {
namespace {

double PartError(const Exact& got, const Exact& exact, const std::optional<Exact>& scale,
                 const TypeInfo& type) {
  if (got.is_nan() || exact.is_nan()) return got.is_nan() == exact.is_nan() ? 0 : kInf;
  if (!exact.is_finite()) return got == exact ? 0 : kInf;
  if (got == 0 && !scale && got.sign_bit() != exact.sign_bit()) return kInf;

  // Infinity stands for the first value past the largest, and for all beyond that.
  const Exact limit = ldexp(Exact(1), type.max_exponent() + 1);
  const Exact difference = std::clamp(got, -limit, limit) - std::clamp(exact, -limit, limit);
  const Exact size = std::min(scale.value_or(abs(exact)), limit / 2);
  const int exponent = std::max(size == 0 ? INT_MIN : size.exponent(), 1 - type.max_exponent());
  return ldexp(abs(difference), type.digits - 1 - exponent).ToDouble();
}

}  // namespace

double UlpError(const Value& got, const Expected& expected, aclDataType dtype) {
  const TypeInfo& type = Info(dtype);
  if (type.is_integral()) return got.re == Converted(expected.value, dtype, dtype).re ? 0 : kInf;
  const TypeInfo& part = Info(type.part);
  const double of_real = PartError(got.re, expected.value.re, expected.scale, part);
  if (!type.is_complex()) return of_real;
  return std::max(of_real, PartError(got.im, expected.value.im, expected.scale, part));
}

double DeclaredBound(const catalog::EntryPoint& entry, aclDataType result) {
  const TypeInfo& type = Info(result);
  const catalog::UlpBounds& bounds = OnAiCore() ? entry.aicore_bounds : entry.bounds;
  if (type.is_integral()) return 0;
  if (type.is_complex() && bounds.of_complex > 0) return bounds.of_complex;
  if (type.part == ACL_DOUBLE) return bounds.of_double;
  return type.part == ACL_FLOAT ? bounds.of_float : bounds.of_half;
}

}  // namespace foothill::testing
