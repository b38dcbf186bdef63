// Uniform and normal values. A complex value is two real ones.
#include <cmath>

#include "ops/random/declarations.h"
#include "ops/random/draws.h"

namespace foothill::ops {
namespace {

/// The value of a floating `dtype` that is nearest to `x`, or the one `steps` above that.
double ValueNear(double x, DType dtype, int steps = 0) {
  uint64_t bits = 0;
  Scalar::Of(x).StoreAs(dtype, &bits);
  const double nearest = Scalar(&bits, dtype).number().re;
  if (steps == 0) return nearest;
  if (nearest == 0) Scalar::Of(std::copysign(0.0, steps)).StoreAs(dtype, &bits);
  bits += nearest == 0 || (nearest > 0) == (steps > 0) ? 1 : -1;
  return Scalar(&bits, dtype).number().re;
}

/// Rounding must not carry a value out of [from, to), unless `dtype` has none in there.
UniformRange RangeWithin(double from, double to, DType dtype) {
  const double lowest = ValueNear(from, dtype, ValueNear(from, dtype) < from ? 1 : 0);
  const double highest = ValueNear(to, dtype, ValueNear(to, dtype) >= to ? -1 : 0);
  if (lowest <= highest) return {from, to - from, lowest, highest};
  return {from, 0, ValueNear(from, dtype), ValueNear(from, dtype)};
}

/// Calls `sample(sampler, draw, values)` until every real part of `out` has a value.
template <class Sample>
void FillParts(const View& out, RandomStream stream, const Sample& sample) {
  const DType part = RealOf(Widened(out.dtype));
  const Sampler& sampler = SamplerFor(part);
  FillByBlocks(out, Widened(out.dtype), 32, [&](int64_t first, const View& block) {
    ForEachDraw(stream, first, block, [&](const Draw& draw, int64_t at) {
      sample(sampler, draw, block.data + at * SizeOf(part));
    });
  });
}

/// `mean` and `deviation` stand in for the tensors that the call does not have.
void FillNormal(const Tensors& t, RandomStream stream, double mean, double deviation) {
  const View& out = t["out"];
  const bool is_complex = IsComplex(out.dtype);
  const DType dtype = is_complex ? DType::kComplex128 : Widened(out.dtype);
  const Sampler& sampler = SamplerFor(RealOf(dtype));
  FillByBlocks(out, dtype, 32, [&](int64_t first, const View& block) {
    const PerElement means(t.Find("mean"), mean, out.shape, first, block.count());
    const PerElement deviations(t.Find("std"), deviation, out.shape, first, block.count());
    const auto fill = [&]<class T>(T* z) {
      ForEachDraw(stream, first, block, [&](const Draw& draw, int64_t at) {
        sampler.normal(draw, 0, is_complex ? std::sqrt(0.5) : 1, z + at);
        for (int64_t i = at; i < at + draw.count; ++i) {
          // The parts of a complex value share the variance, and only the real one has the mean.
          const int64_t element = i >> (is_complex ? 1 : 0);
          const double centre = is_complex && i % 2 == 1 ? 0 : means[element];
          z[i] = static_cast<T>(centre + deviations[element] * z[i]);
        }
      });
    };
    dtype == DType::kFloat ? fill(block.As<float>()) : fill(block.As<double>());
  });
}

/// The faster way for real values. The standard ones that it moves are the same.
void FillRealNormal(const View& out, RandomStream stream, double mean, double deviation) {
  FillParts(out, stream, [&](const Sampler& sampler, const Draw& draw, void* values) {
    sampler.normal(draw, mean, deviation, values);
  });
}

/// For an open output, from the parameters that are tensors.
Status ExpectFromParameters(ArrayCall& call, const NamedView& a, const NamedView& b) {
  const std::optional<Dims> shape = Broadcast(a.shape, b.shape);
  if (!shape) return InvalidParam("{} and {} must broadcast", a.Describe(), b.Describe());
  return call.Expect(call["out"], *shape, FloatingDType(call, CommonDType(a, b)),
                     Layout::kAnyStrides);
}

}  // namespace

Status PlanUniform(ArrayCall& call) {
  const NamedView& out = call["out"];
  const DType dtype = RealOf(out.dtype);
  const double from = call.Number("from").number().re;
  const double to = call.Number("to").number().re;
  const bool finite = std::isfinite(ValueNear(from, dtype)) && std::isfinite(ValueNear(to, dtype));
  if (!finite || from > to || std::isinf(to - from)) {
    return InvalidParam(
        "`from` and `to` must be in order, finite in {} and a finite way apart, but are {} and {}",
        NameOf(dtype), from, to);
  }
  FOOTHILL_TRY(call.Expect(out, out.shape, out.dtype, Layout::kAnyStrides));
  call.AllowInPlace();
  return call.Then([range = RangeWithin(from, to, dtype), stream = StreamOf(call)](Tensors& t) {
    FillParts(t["out"], stream, [&](const Sampler& sampler, const Draw& draw, void* values) {
      sampler.uniform(draw, range, values);
    });
  });
}

Status PlanNormal(ArrayCall& call) {
  const NamedView& out = call["out"];
  const NamedView* means = call.tensors.Find("mean");
  const NamedView* deviations = call.tensors.Find("std");
  const double mean = means != nullptr ? 0 : call.Number("mean").number().re;
  const double deviation = deviations != nullptr ? 1 : call.Number("std").number().re;
  if (!(deviation >= 0)) return InvalidParam("`std` must be 0 or more, but is {}", deviation);

  const NamedView* first = means != nullptr ? means : deviations;
  if (out.is_open && first != nullptr) {
    FOOTHILL_TRY(ExpectFromParameters(call, *first, deviations != nullptr ? *deviations : *first));
  } else {
    FOOTHILL_TRY(CheckShapeKnown(out));
    FOOTHILL_TRY(CheckDType(out, {DType::kFloat16, DType::kBFloat16, DType::kFloat, DType::kDouble,
                                  DType::kComplex32, DType::kComplex64, DType::kComplex128}));
    if (means != nullptr) FOOTHILL_TRY(CheckBroadcastsTo(*means, out.shape));
    if (deviations != nullptr) FOOTHILL_TRY(CheckBroadcastsTo(*deviations, out.shape));
    FOOTHILL_TRY(call.Expect(out, out.shape, out.dtype, Layout::kAnyStrides));
  }
  if (call.tensors.Find("self") != nullptr) call.AllowInPlace();

  const RandomStream stream = StreamOf(call);
  if (first == nullptr && !IsComplex(out.dtype)) {
    return call.Then([=](Tensors& t) { FillRealNormal(t["out"], stream, mean, deviation); });
  }
  return call.Then([=](Tensors& t) -> Status {
    if (const NamedView* given = t.Find("std")) {
      FOOTHILL_TRY(CheckValues(*given, 0, HUGE_VAL, "0 or more"));
    }
    FillNormal(t, stream, mean, deviation);
    return {};
  });
}

}  // namespace foothill::ops
