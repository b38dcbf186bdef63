// Vector norms. Values are scaled before they are raised to a power, so that only a norm that is
// out of range overflows or underflows.
#include <cmath>

#include "ops/reduce/declarations.h"
#include "ops/reduce/pointwise.h"
#include "ops/reduce/reduction.h"
#include "simd/unbounded.h"

namespace foothill::ops {
namespace {

/// Real values, or what `mapping` makes of complex ones.
struct NormedValues {
  Array Run(Measure measure, const Array* centers = nullptr, double order = 0) const {
    return reduction.Run(measure, {.mapping = mapping, .centers = centers, .parameter = order});
  }

  const Reduction& reduction;
  const Mapping* mapping;
  bool has_doubles;
};

Measure DominantMagnitude(double order) {
  return order > 0 ? Measure::kLargestMagnitude : Measure::kSmallestMagnitude;
}

/// For each result, the magnitude with the largest power, or 1 if that is of no use as a unit.
Array UnitsFor(const NormedValues& values, double order) {
  Array units = values.Run(DominantMagnitude(order));
  for (double& x : Doubles(units)) x = std::isfinite(x) && x != 0 ? x : 1;
  return units;
}

Array OnesFor(const NormedValues& values) {
  Array ones(DType::kDouble, {values.reduction.count()});
  std::ranges::fill(Doubles(ones), 1);
  return ones;
}

/// Where squares would leave the range, the values are scaled by a power of 2, which is exact.
Array EuclideanNormsOf(const NormedValues& values) {
  Array norms = values.Run(Measure::kSquares);
  // A double holds the square of any float or integer.
  const auto is_safe = [](double sum) { return sum > 0x1p-800 && sum < 0x1p1000; };
  if (!values.has_doubles || std::ranges::all_of(Doubles(norms), is_safe)) {
    TakeRoots(norms);
    return norms;
  }
  const Array scales = UnitsFor(values, 2);
  for (const double* sum = norms.As<double>(); double& x : Doubles(scales)) {
    const int exponent = std::ilogb(std::max(x, std::numeric_limits<double>::min()));
    x = is_safe(*sum++) ? 1 : std::ldexp(1.0, -exponent);
  }
  norms = values.Run(Measure::kScaledSquares, &scales);
  for (int64_t i = 0; double& x : Doubles(norms)) x = std::sqrt(x) / Doubles(scales)[i++];
  return norms;
}

/// unit sum^(1 / order). The root of a low order can be out of range though the product is not.
double NormFrom(double sum, double order, double unit) {
  const double root = std::pow(sum, 1 / order);
  if (std::isnormal(root)) return root * unit;
  const Unbounded quarter = std::pow(sum, 0.25 / order);
  return static_cast<double>(quarter * quarter * (quarter * quarter) * unit);
}

Array NormsOf(const NormedValues& values, double order) {
  if (order == 0) return values.Run(Measure::kNonzeros);
  if (order == 1 || values.reduction.length() == 0) return values.Run(Measure::kMagnitudes);
  if (std::isinf(order)) return values.Run(DominantMagnitude(order));
  if (order == 2) return EuclideanNormsOf(values);
  // The powers of a low order are all in range, and a quotient that is not may still count.
  const bool is_low = std::abs(order) <= 0.5;
  const Array units = UnitsFor(values, order);
  const Array ones = is_low ? OnesFor(values) : Array();
  Array norms = values.Run(Measure::kPowers, is_low ? &ones : &units, order);
  for (const double* unit = units.As<double>(); double& x : Doubles(norms)) {
    x = NormFrom(is_low ? x / std::pow(*unit, order) : x, order, *unit);
    ++unit;
  }
  return norms;
}

Array ComplexNormsOf(const Reduction& reduction, double order, bool has_doubles) {
  const Mapping magnitudes = Magnitudes();
  const NormedValues values{reduction, &magnitudes, has_doubles};
  Array norms = NormsOf(values, order);
  if (!has_doubles || order >= 0 || std::isinf(order)) return norms;

  // A norm of a negative order is below every magnitude, so it may be finite though one is not.
  const Array largest = values.Run(Measure::kLargestMagnitude);
  if (std::ranges::none_of(Doubles(largest), [](double x) { return std::isinf(x); })) return norms;
  const Mapping halved = Magnitudes(0.5);
  const Array halves = NormsOf({reduction, &halved, has_doubles}, order);
  for (int64_t i = 0; i < norms.count(); ++i) {
    const double half = Doubles(halves)[i];
    if (std::isinf(Doubles(largest)[i]) && std::isnormal(half)) Doubles(norms)[i] = 2 * half;
  }
  return norms;
}

}  // namespace

Status PlanLinalgVectorNorm(Planner& plan, const LinalgVectorNormArguments& given) {
  Reduced reduced;
  FOOTHILL_TRY(CheckReal("ord", given.ord));
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  const double order = given.ord.number().re;
  if (order < 0 || std::isinf(order)) FOOTHILL_TRY(CheckNotEmpty(given.self, reduced.axes));
  if (given.dtype && IsIntegral(*given.dtype)) {
    return InvalidParam("`dtype` must be a floating or complex dtype, but is {}",
                        NameOf(*given.dtype));
  }
  const DType own = given.self.dtype;
  const DType dtype = RealOf(given.dtype.value_or(FloatingDType(own, given.out)));
  FOOTHILL_TRY(given.out.Expect(reduced.shape, dtype));
  return Using(plan, given.self, given.out)
      .Reducing(reduced.axes)
      .Run([=](const Operand& self, const View& out) {
        const bool has_doubles = RealOf(own) == DType::kDouble;
        const Reduction reduction(self, reduced.axes, IsIntegral(own) ? DType::kDouble : own);
        reduction.Store(IsComplex(own) ? ComplexNormsOf(reduction, order, has_doubles)
                                       : NormsOf({reduction, nullptr, has_doubles}, order),
                        out);
      });
}

Status PlanNorm(Planner& plan, const NormArguments& given) {
  const auto& [self, p, dim, keep_dim, out] = given;
  FOOTHILL_TRY(CheckReal("p", p));
  return PlanLinalgVectorNorm(plan, {self, p, dim, keep_dim, {}, out});
}

}  // namespace foothill::ops
