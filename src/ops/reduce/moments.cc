// Variances, from the deviations from a mean that is found first, so that nothing cancels.
#include <cmath>

#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"
#include "runtime/range_watch.h"

namespace foothill::ops {
namespace {

/// Doubles, in the order of a reduction's states.
struct Moments {
  Array means;
  Array spreads;  // Variances, or their roots.
};

/// How the squared deviations of real values become a result.
struct Spread {
  double Of(double squares, double length) const {
    const double variance = squares / std::max(length - correction, 0.0);
    return takes_root ? std::sqrt(variance) : variance;
  }

  DType dtype;
  double correction;
  bool takes_root;
};

Moments PlainMomentsOf(const Reduction& reduction, const Spread& spread, const Mapping* mapping) {
  const auto length = static_cast<double>(reduction.length());
  Array means = reduction.Run(Measure::kSum, {.mapping = mapping});
  for (double& mean : Doubles(means)) mean /= length;
  const ReduceOptions centered{.mapping = mapping, .centers = &means};

  // A sum of doubles rounds, which a second pass makes up for. What even then does not fit in the
  // mean is in every deviation, and is taken out of their squares.
  Array rests;
  if (spread.dtype == DType::kDouble) {
    rests = reduction.Run(Measure::kDeviations, centered);
    for (double* mean = means.As<double>(); double& rest : Doubles(rests)) {
      const double rough = *mean;
      const double excess = rest / length;
      if (std::isfinite(excess)) *mean += excess;
      rest = std::isfinite(excess) ? (rough - *mean) + excess : 0;
      ++mean;
    }
  }
  Array spreads = reduction.Run(Measure::kSquaredDeviations, centered);
  for (const double* rest = rests.As<double>(); double& x : Doubles(spreads)) {
    if (rest != nullptr) x = std::max(x - length * *rest * *rest, 0.0), ++rest;
    x = spread.Of(x, length);
  }
  return {std::move(means), std::move(spreads)};
}

/// Squares of doubles may leave the range. The results that they spoil are found again, from values
/// that a power of 2 brings back into it.
Moments MomentsOf(const Reduction& reduction, const Spread& spread) {
  const RangeWatch watch;
  Moments moments = PlainMomentsOf(reduction, spread, nullptr);
  if (spread.dtype != DType::kDouble || !watch.tripped()) return moments;

  const std::span<double> means = Doubles(moments.means);
  const std::span<double> spreads = Doubles(moments.spreads);
  const auto redo = [&](double scale, const auto& is_spoiled) {
    if (std::ranges::none_of(spreads, is_spoiled)) return;
    const Mapping scaling = Scaling(spread.dtype, scale);
    const Moments scaled = PlainMomentsOf(reduction, spread, &scaling);
    for (size_t i = 0; i < spreads.size(); ++i) {
      const double mean = Doubles(scaled.means)[i];
      const double x = Doubles(scaled.spreads)[i];
      if (!std::isfinite(means[i]) && !std::isnan(mean)) means[i] = mean / scale;
      if (!is_spoiled(spreads[i]) || std::isnan(x)) continue;
      spreads[i] = spread.takes_root ? x / scale : x / scale / scale;
    }
  };
  const double least = spread.takes_root ? 0x1p-450 : 0x1p-900;
  redo(0x1p-560, [](double x) { return !std::isfinite(x); });
  redo(0x1p600, [&](double x) { return x < least || std::isnan(x); });
  return moments;
}

/// Doubles lose the low bits of large integers, which may be all that they differ in. So the
/// deviations are taken again, from the integer that is nearest to each mean.
void MendLargeIntegers(const View& self, AxisSet axes, const Spread& spread, Moments& moments) {
  const auto is_large = [](double mean) { return std::abs(mean) > 0x1p52; };
  if (!IsIntegral(self.dtype) || std::ranges::none_of(Doubles(moments.means), is_large)) return;
  const Reduction reduction(self, axes);
  const auto length = static_cast<double>(reduction.length());
  const Array centers = Array::Copy(moments.means, self.dtype);
  const auto sums_of = [&](bool squares) {
    const Mapping deviations = IntegerDeviations(self.dtype, squares);
    return reduction.Run(Measure::kSum, {.mapping = &deviations, .centers = &centers});
  };
  const Array rough = sums_of(false);
  for (int64_t i = 0; i < reduction.count(); ++i) {
    centers.As<uint64_t>()[i] += std::llround(Doubles(rough)[i] / length);
  }
  const Array sums = sums_of(false);
  moments.spreads = sums_of(true);
  for (const double* sum = sums.As<double>(); double& x : Doubles(moments.spreads)) {
    x = spread.Of(std::max(x - *sum * *sum / length, 0.0), length), ++sum;
  }
}

/// That of complex values, from those of their parts.
double JointSpread(double re, double im, bool takes_root) {
  return takes_root && !std::isnan(re + im) ? std::hypot(re, im) : re + im;
}

/// `means_out` may be null.
void FindSpreads(const View& self, AxisSet axes, const Spread& spread, const View& out,
                 const View* means_out) {
  const bool is_complex = IsComplex(self.dtype);
  Array spreads;
  for (int part = 0; part < (is_complex ? 2 : 1); ++part) {
    const Reduction reduction(is_complex ? self.ComplexPart(part) : self, axes, spread.dtype);
    Moments moments = MomentsOf(reduction, spread);
    MendLargeIntegers(self, axes, spread, moments);
    if (means_out != nullptr) {
      const View means = reduction.Shaped(moments.means);
      const View to = means_out->Reshaped(means.shape);
      CopyView(means, is_complex ? to.ComplexPart(part) : to);
    }
    if (is_complex && part == 0) {
      spreads = std::move(moments.spreads);
      continue;
    }
    // The parts have the same strides, and so their states the same order.
    for (int64_t i = 0; part == 1 && i < reduction.count(); ++i) {
      double& x = Doubles(moments.spreads)[i];
      x = JointSpread(Doubles(spreads)[i], x, spread.takes_root);
    }
    reduction.Store(moments.spreads, out);
  }
}

Status PlanSpread(Planner& plan, const VarCorrectionArguments& given, bool takes_root,
                  Output* mean_out = nullptr) {
  Reduced reduced;
  FOOTHILL_TRY(reduced.Resolve(given.self, given.dim, given.keep_dim));
  const DType own = given.self.dtype;
  const DType dtype = FloatingDType(own, given.out);
  FOOTHILL_TRY(given.out.Expect(reduced.shape, RealOf(dtype)));
  if (mean_out != nullptr) FOOTHILL_TRY(mean_out->Expect(reduced.shape, dtype));
  const Spread spread = {IsIntegral(own) ? DType::kDouble : RealOf(own),
                         static_cast<double>(given.correction), takes_root};
  return Using(plan, given.self, given.out, mean_out)
      .Along(reduced.axes)
      .Run([=](const View& self, const View& out, const View* means) {
        FindSpreads(self, reduced.axes, spread, out, means);
      });
}

}  // namespace

Status PlanVarCorrection(Planner& plan, const VarCorrectionArguments& given) {
  return PlanSpread(plan, given, false);
}

Status PlanStd(Planner& plan, const StdArguments& given) { return PlanSpread(plan, given, true); }

Status PlanVarMean(Planner& plan, const VarMeanArguments& given) {
  const auto& [self, dim, correction, keep_dim, var_out, mean_out] = given;
  return PlanSpread(plan, {self, dim, correction, keep_dim, var_out}, false, &mean_out);
}

Status PlanStdMeanCorrection(Planner& plan, const StdMeanCorrectionArguments& given) {
  const auto& [self, dim, correction, keep_dim, std_out, mean_out] = given;
  return PlanSpread(plan, {self, dim, correction, keep_dim, std_out}, true, &mean_out);
}

}  // namespace foothill::ops
