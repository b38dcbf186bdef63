#include <cmath>

#include "ops/reduce/declarations.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

/// The lowest and highest of some values.
std::pair<double, double> RangeOfValues(const View& values) {
  const Reduction reduction(values, AxisSet().set(), DType::kDouble);
  return {*reduction.Run(Measure::kMin).As<double>(), *reduction.Run(Measure::kMax).As<double>()};
}

/// The values as `T`, in row-major order, a slab at a time: `body(values, position of the first)`.
template <class T, class Body>
void ForEachBatch(const View& view, const Body& body, int64_t first = 0) {
  constexpr int64_t kBatch = 1 << 15;
  if (view.count() <= kBatch) {
    const Array values = Array::Dense(view, DTypeOf<T>());
    return body(std::span<const T>(values.As<T>(), view.count()), first);
  }
  const int64_t inner = view.count() / view.shape[0];
  const int64_t step = std::max<int64_t>(kBatch / inner, 1);
  for (int64_t start = 0; start < view.shape[0]; start += step) {
    const View slab = view.Slice(0, start, std::min(step, view.shape[0] - start));
    ForEachBatch<T>(step == 1 ? slab.At(0, 0) : slab, body, first + start * inner);
  }
}

Status CountBins(Tensors& t) {
  const View& out = t["out"];
  const NamedView& self = t["self"];
  const Array bins = Array::Dense(self, DType::kInt64);
  const std::span<const int64_t> all(bins.As<int64_t>(), bins.count());
  const auto is_outside = [&](int64_t bin) { return bin < 0 || bin >= out.count(); };
  if (const auto bad = std::ranges::find_if(all, is_outside); bad != all.end()) {
    const int64_t position = bad - all.begin();
    return InvalidParam(
        "`self` must have values in [0, {}), the length of `out`, but has {} at [{}]", out.count(),
        ToString(Scalar(self.At(0, position).data, self.dtype)), position);
  }
  const NamedView* weights = t.Find("weights");
  const Array totals = Array::StandIn(out, weights != nullptr ? DType::kDouble : DType::kInt64);
  Fill(totals, Scalar::Of(0));
  if (weights == nullptr) {
    for (const int64_t bin : all) ++totals.As<int64_t>()[bin];
  } else {
    ForEachBatch<double>(*weights, [&](std::span<const double> batch, int64_t position) {
      for (const double weight : batch) totals.As<double>()[all[position++]] += weight;
    });
  }
  CopyView(totals, out);
  return {};
}

/// A bound of 0.7 must take in the values that were meant to be 0.7.
double AsValueOf(DType dtype, double bound) {
  if (IsIntegral(dtype)) return bound;
  uint64_t bits = 0;
  Scalar::Of(bound).StoreAs(dtype, &bits);
  const double rounded = Scalar(&bits, dtype).number().re;
  return std::isinf(rounded) ? bound : rounded;
}

Status CountIntervals(const View& self, double low, double high, const View& out) {
  if (low == high && self.count() > 0) std::tie(low, high) = RangeOfValues(self);
  low = AsValueOf(self.dtype, low);
  high = AsValueOf(self.dtype, high);
  if (!std::isfinite(low) || !std::isfinite(high)) {
    return InvalidParam("`self` must be finite if `min` equals `max`, but has the range [{}, {}]",
                        low, high);
  }
  const int64_t bins = out.count();
  const Array counts(DType::kInt64, out.shape);
  Fill(counts, Scalar::Of(0));
  const double scale = high - low > 0x1p960 ? 0x1p-64 : 1;  // Lest a product overflow.
  const double width = std::max(high * scale - low * scale, 0x1p-1074);
  ForEachBatch<double>(self, [&](std::span<const double> batch, int64_t /*position*/) {
    for (const double x : batch) {
      if (std::isnan(x) || x < low || x > high) continue;
      const double place = (x * scale - low * scale) * static_cast<double>(bins) / width;
      const int64_t bin = low == high ? bins / 2 : static_cast<int64_t>(place);
      ++counts.As<int64_t>()[std::min(bin, bins - 1)];
    }
  });
  CopyView(counts, out);
  return {};
}

}  // namespace

Status PlanBincount(ArrayCall& call) {
  const NamedView& self = call["self"];
  const NamedView& out = call["out"];
  const int64_t least = call.Integer("minlength");
  if (!IsIntegral(self.dtype)) {
    return InvalidParam("`self` must have an integer dtype, but has {}", NameOf(self.dtype));
  }
  FOOTHILL_TRY(CheckRank(self, 1, 1));
  FOOTHILL_TRY(CheckAtLeast("minlength", least, 0));
  DType dtype = DType::kInt64;
  if (const NamedView* weights = call.tensors.Find("weights")) {
    if (weights->shape != self.shape) {
      return InvalidParam("{} must have the shape of `self`, {}", weights->Describe(),
                          ToString(self.shape));
    }
    dtype = weights->dtype == DType::kFloat ? DType::kFloat : DType::kDouble;
  }
  const int64_t length = std::max({least, out.count(), std::min<int64_t>(self.count(), 1)});
  FOOTHILL_TRY(call.Expect(out, {length}, dtype));
  return call.Then(CountBins);
}

Status PlanHistc(ArrayCall& call) {
  double low = 0;
  double high = 0;
  FOOTHILL_TRY(CheckAtLeast("bins", call.Integer("bins"), 1));
  FOOTHILL_TRY(ResolveReal(call, "min", low));
  FOOTHILL_TRY(ResolveReal(call, "max", high));
  if (low > high || std::isinf(low) || std::isinf(high)) {
    return InvalidParam("`min` and `max` must be finite and in order, but are {} and {}", low,
                        high);
  }
  const DType own = call["self"].dtype;
  const DType dtype = call.DTypeOfOutput("out").value_or(IsIntegral(own) ? DType::kInt64 : own);
  FOOTHILL_TRY(call.Expect(call["out"], {call.Integer("bins")}, dtype));
  return call.Then([=](Tensors& t) { return CountIntervals(t["self"], low, high, t["out"]); });
}

}  // namespace foothill::ops
