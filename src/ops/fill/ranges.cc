// Arange and Range: sequences with a given step.
#include <algorithm>
#include <cmath>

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

/// The spacing of the coarsest dtype that a caller may have counted the steps in.
double CallersEpsilon(const Call& call) {
  double epsilon = 0;
  for (const Attribute& attribute : call.attributes) {
    const DType dtype = RealOf(attribute.value.dtype());
    if (!IsIntegral(dtype)) epsilon = std::max(epsilon, IsHalf(dtype) ? 0x1p-7 : 0x1p-23);
  }
  return epsilon;
}

Sizes SizesFor(const Call& call, bool with_end) {
  const Scalar& start = call.attributes[0].value;
  const Scalar& end = call.attributes[1].value;
  const Scalar& step = call.attributes[2].value;
  const double from = start.number().re;
  const double to = end.number().re;
  const double by = step.number().re;
  const double doubt = (std::abs(from) / 2 + std::abs(to) / 2) * 4 * CallersEpsilon(call);
  if (start.IsWhole() && end.IsWhole() && step.IsWhole()) {
    const Whole distance = WholeOf(end) - WholeOf(start);
    const bool one_more = with_end || distance % WholeOf(step) != 0;
    const Whole count = distance / WholeOf(step) + (one_more ? 1 : 0);
    const auto size = static_cast<double>(count);
    const double slack = doubt < 1 ? 0 : 1;  // Small whole numbers are exact in any dtype.
    return {size, size - slack, size + slack};
  }
  const double steps = std::isfinite(to - from) ? (to - from) / by : to / by - from / by;
  const double slack = std::min(2 * doubt / std::abs(by), 1.0);
  const auto size = [&](double x) { return with_end ? std::floor(x) + 1 : std::ceil(x); };
  const double usual = std::max(size(steps), from == to ? 0.0 : 1.0);  // It may have underflowed.
  return {usual, size(steps - slack), std::max(size(steps + slack), usual)};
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

[[maybe_unused]] const bool kRegistered[] = {RegisterWriter(kArange, WriteSteps),
                                             RegisterWriter(kRange, WriteSteps)};

}  // namespace

Status CheckArange(Call& call) { return CheckSteps(call, false); }
Status CheckRange(Call& call) { return CheckSteps(call, true); }

}  // namespace foothill::ops
