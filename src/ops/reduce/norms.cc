// Vector norms. Values are scaled before they are raised to a power, so that only a norm that is
// out of range overflows or underflows.
#include <cmath>

#include "engine/array/parallel.h"
#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

Array MagnitudesOf(const View& complex) {
  const Array values = Array::Dense(complex, DType::kComplex128);
  Array magnitudes(DType::kDouble, complex.shape);
  const int64_t count = complex.count();
  ParallelFor(count, ThreadsForElements(count, 200), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const auto [re, im] = values.As<Complex<double>>()[i];
      magnitudes.As<double>()[i] = std::hypot(re, im);
    }
  });
  return magnitudes;
}

/// For each result, the magnitude with the largest power, or 1 if that is of no use as a unit.
Array UnitsFor(const Reduction& reduction, double order) {
  Array units = reduction.Run(order > 0 ? Measure::kLargestMagnitude : Measure::kSmallestMagnitude);
  for (double& x : Doubles(units)) x = std::isfinite(x) && x != 0 ? x : 1;
  return units;
}

Array OnesFor(const Reduction& reduction) {
  Array ones(DType::kDouble, {reduction.count()});
  std::ranges::fill(Doubles(ones), 1);
  return ones;
}

/// They are scaled by powers of 2, which is exact and needs no division.
Array EuclideanNormsOf(const Reduction& reduction, DType dtype) {
  // A double holds the square of any float.
  const Array scales = dtype == DType::kDouble ? UnitsFor(reduction, 2) : OnesFor(reduction);
  for (double& x : Doubles(scales)) {
    x = std::ldexp(1.0, -std::ilogb(std::max(x, std::numeric_limits<double>::min())));
  }
  Array norms = reduction.Run(Measure::kSquares, {.centers = &scales});
  for (int64_t i = 0; double& x : Doubles(norms)) x = std::sqrt(x) / Doubles(scales)[i++];
  return norms;
}

Array NormsOf(const Reduction& reduction, double order, DType dtype) {
  if (order == 0) return reduction.Run(Measure::kNonzeros);
  if (order == 1 || reduction.length() == 0) return reduction.Run(Measure::kMagnitudes);
  if (std::isinf(order)) {
    return reduction.Run(order > 0 ? Measure::kLargestMagnitude : Measure::kSmallestMagnitude);
  }
  if (order == 2) return EuclideanNormsOf(reduction, dtype);
  // The powers of a low order are all in range, and it is their root that a unit would spoil.
  const Array units = std::abs(order) > 0.5 ? UnitsFor(reduction, order) : OnesFor(reduction);
  Array norms = reduction.Run(Measure::kPowers, {.centers = &units, .parameter = order});
  for (int64_t i = 0; double& x : Doubles(norms)) x = std::pow(x, 1 / order) * Doubles(units)[i++];
  return norms;
}

Status PlanNormOfOrder(ArrayCall& call, const char* name) {
  const NamedView& self = call["self"];
  double order = 0;
  AxisSet axes;
  FOOTHILL_TRY(ResolveReal(call, name, order));
  FOOTHILL_TRY(ResolveReducedAxes(call, axes));
  if (order < 0 || std::isinf(order)) FOOTHILL_TRY(CheckNotEmpty(self, axes));
  if (call.dtype && IsIntegral(*call.dtype)) {
    return InvalidParam("`dtype` must be a floating or complex dtype, but is {}",
                        NameOf(*call.dtype));
  }
  const DType dtype = RealOf(call.dtype.value_or(FloatingDType(call, self.dtype)));
  FOOTHILL_TRY(call.Expect(call["out"], ReducedShape(call, axes), dtype));
  return call.Then([=](Tensors& t) {
    const View& given = t["self"];
    const Array values =
        IsComplex(given.dtype) ? MagnitudesOf(given) : Array::Typed(given, given.dtype);
    const DType real = IsIntegral(values.dtype) ? DType::kDouble : values.dtype;
    const Reduction reduction(values, axes, real);
    reduction.Store(NormsOf(reduction, order, real), t["out"]);
  });
}

}  // namespace

Status PlanNorm(ArrayCall& call) { return PlanNormOfOrder(call, "p"); }
Status PlanVectorNorm(ArrayCall& call) { return PlanNormOfOrder(call, "ord"); }

}  // namespace foothill::ops
