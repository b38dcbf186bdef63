// Arange and Range: sequences with a given step.
#include <algorithm>
#include <cmath>

#include "core/convert.h"
#include "ops/fill/declarations.h"
#include "ops/fill/ramps.h"
#include "ops/fill/whole.h"
#include "ops/fill/writer.h"

namespace foothill::ops {
namespace {

/// The sizes that `out` may have. Doubles, since arguments can ask for any number.
struct Sizes {
  double usual;
  double least;
  double most;
};

/// How far a scalar may be from the number that its caller counted with, and then rounded.
double Doubt(const Scalar& scalar) {
  const DType dtype = RealOf(scalar.dtype());
  if (IsIntegral(dtype) || dtype == DType::kDouble) return 0;
  const double doubt = std::abs(scalar.number().re) * (IsHalf(dtype) ? 0x1p-8 : 0x1p-24);
  return scalar.IsWhole() && doubt < 1 ? 0 : doubt;
}

Sizes SizesFor(const Call& call, bool with_end) {
  const Scalar& start = call.attributes[0].value;
  const Scalar& end = call.attributes[1].value;
  const Scalar& step = call.attributes[2].value;
  const double from = start.number().re;
  const double to = end.number().re;
  const double by = step.number().re;
  const auto size = [&](double x) { return with_end ? std::floor(x) + 1 : std::ceil(x); };
  const double steps = std::isfinite(to - from) ? (to - from) / by : to / by - from / by;
  const double slack = (Doubt(start) + Doubt(end) + Doubt(step) * std::abs(steps)) / std::abs(by);
  if (start.IsWhole() && end.IsWhole() && step.IsWhole()) {
    const Whole distance = WholeOf(end) - WholeOf(start);
    const bool one_more = with_end || distance % WholeOf(step) != 0;
    const Whole whole = distance / WholeOf(step) + (one_more ? 1 : 0);
    const auto count = static_cast<double>(whole);
    return slack == 0 ? Sizes{count, count, count} : Sizes{count, count - 1, count + 1};
  }
  const double usual = std::max(size(steps), from == to ? 0.0 : 1.0);  // It may have underflowed.
  const double in_floats = size((Convert<float>(to) - Convert<float>(from)) / Convert<float>(by));
  const double other = std::abs(in_floats - usual) == 1 ? in_floats : usual;
  return {usual, std::min(other, std::fmax(size(steps - slack), usual - 1)),
          std::max({other, usual, std::fmin(size(steps + slack), usual + 1)})};
}

/// 1, 0 or -1.
int Direction(const Scalar& from, const Scalar& to) {
  const auto sign = [](auto a, auto b) { return a < b ? 1 : b < a ? -1 : 0; };
  return from.IsWhole() && to.IsWhole() ? sign(WholeOf(from), WholeOf(to))
                                        : sign(from.number().re, to.number().re);
}

Status CheckSteps(Call& call, bool with_end) {
  FOOTHILL_TRY(CheckFill(call));
  FOOTHILL_TRY(CheckRealAttributes(call));
  for (const Attribute& attribute : call.attributes) {
    if (std::isfinite(attribute.value.number().re)) continue;
    return InvalidParam("`{}` must be finite, but is {}", attribute.name,
                        ToString(attribute.value));
  }
  const Scalar& start = call.attributes[0].value;
  const Scalar& end = call.attributes[1].value;
  const Scalar& step = call.attributes[2].value;
  const auto span = [&] {
    return fmt::format("from `start` = {} to `end` = {}", ToString(start), ToString(end));
  };
  if (step.number().re == 0)
    return InvalidParam("`step` must not be zero, but is {}", ToString(step));
  if (const int direction = Direction(start, end); direction * step.number().re < 0) {
    return InvalidParam("`step` must be {} to lead {}, but is {}",
                        direction > 0 ? "positive" : "negative", span(), ToString(step));
  }
  const Sizes sizes = SizesFor(call, with_end);
  const auto count = static_cast<double>(call.out.count());
  if (count >= sizes.least && count <= sizes.most) return {};
  return InvalidParam("`out` must have {} elements, to go {} with `step` = {}, but has shape {}",
                      sizes.usual, span(), ToString(step), ToString(call.out.shape));
}

void WriteSteps(const Call& call) {
  const Scalar& start = call.attributes[0].value;
  const Scalar& step = call.attributes[2].value;
  const auto write = [&]<class T>(T origin, T by) {
    WriteSequence(call, DTypeOf<T>(), [&](int64_t first, int64_t count, void* values) {
      WriteRamp(origin, by, first, count, static_cast<T*>(values));
    });
  };
  if (IsIntegral(call.dtype) && start.IsWhole() && step.IsWhole()) {
    write(static_cast<uint64_t>(WholeOf(start)), static_cast<uint64_t>(WholeOf(step)));
  } else {
    write(start.number().re, step.number().re);
  }
}

[[maybe_unused]] const bool kRanges[] = {RegisterWriter(kArange, WriteSteps),
                                         RegisterWriter(kRange, WriteSteps)};

}  // namespace

Status CheckArange(Call& call) { return CheckSteps(call, false); }
Status CheckRange(Call& call) { return CheckSteps(call, true); }

}  // namespace foothill::ops
