// Linspace and LogSpace: sequences with given ends.
#include <algorithm>
#include <cmath>
#include <complex>

#include "ops/fill/declarations.h"
#include "ops/fill/ramps.h"
#include "ops/fill/whole.h"
#include "ops/fill/writer.h"

namespace foothill::ops {
namespace {

/// Each half is measured from its own end, so both ends are exact and the whole is symmetric.
class EvenPoints {
 public:
  EvenPoints(double start, double end, int64_t steps) : start_(start), end_(end), last_(steps - 1) {
    const auto gaps = static_cast<double>(std::max<int64_t>(last_, 1));
    step_ = std::isfinite(end - start) ? (end - start) / gaps : 2 * ((end / 2 - start / 2) / gaps);
  }

  void Write(int64_t first, int64_t count, double* values) const {
    if (std::isfinite(start_) && std::isfinite(end_)) {
      const int64_t low = std::clamp<int64_t>((last_ + 1) / 2 - first, 0, count);
      WriteRamp(start_, step_, first, low, values);
      WriteRamp(end_, step_, first + low - last_, count - low, values + low);
    } else {
      std::fill_n(values, count, start_ + end_);
    }
    if (first + count > last_) values[count - 1] = end_;
    if (first == 0) values[0] = start_;
  }

 private:
  double start_;
  double end_;
  int64_t last_;
  double step_;
};

/// Writes `finish(x)` for each x of the call's line.
template <class Finish>
void WriteRealLine(const Call& call, Finish finish) {
  const EvenPoints line(call.attributes[0].value.number().re, call.attributes[1].value.number().re,
                        call.out.count());
  WriteSequence(call, DType::kDouble, [&](int64_t first, int64_t count, void* values) {
    const std::span reals(static_cast<double*>(values), count);
    line.Write(first, count, reals.data());
    for (double& x : reals) x = finish(x);
  });
}

template <class Finish>
void WriteComplexLine(const Call& call, Finish finish) {
  const Complex<double> start = call.attributes[0].value.number();
  const Complex<double> end = call.attributes[1].value.number();
  const EvenPoints real(start.re, end.re, call.out.count());
  const EvenPoints imaginary(start.im, end.im, call.out.count());
  WriteSequence(call, DType::kComplex128, [&](int64_t first, int64_t count, void* values) {
    double re[kSequenceBlock];
    double im[kSequenceBlock];
    real.Write(first, count, re);
    imaginary.Write(first, count, im);
    for (int64_t i = 0; i < count; ++i) {
      const std::complex<double> z = finish(std::complex(re[i], im[i]));
      static_cast<Complex<double>*>(values)[i] = {z.real(), z.imag()};
    }
  });
}

/// The exact values between whole ends, truncated.
class WholeLine {
 public:
  WholeLine(Whole start, Whole end, int64_t steps)
      : start_(start), distance_(end - start), gaps_(std::max<int64_t>(steps - 1, 1)) {}

  void Write(int64_t first, int64_t count, uint64_t* values) const {
    if (distance_ % gaps_ == 0) {
      return WriteRamp(static_cast<uint64_t>(start_), static_cast<uint64_t>(distance_ / gaps_),
                       first, count, values);
    }
    const bool negative = Numerator(first) < 0;
    if (negative != (Numerator(first + count - 1) < 0)) {
      Write(first, count / 2, values);
      return Write(first + count / 2, count - count / 2, values + count / 2);
    }
    Fixed position = Quotient(Numerator(first) + (negative ? gaps_ - 1 : 0));
    const Fixed step = Quotient(distance_);
    for (int64_t i = 0; i < count; ++i, position += step) {
      values[i] = static_cast<uint64_t>(position >> 64);
    }
  }

 private:
  using Fixed = unsigned __int128;  // With 64 bits on each side of the point. It wraps.

  Whole Numerator(int64_t index) const { return start_ * gaps_ + distance_ * index; }

  /// Rounds up. Over a block that adds less than 2^-55, which cannot reach the next multiple of
  /// 1 / gaps for any tensor that memory holds.
  Fixed Quotient(Whole numerator) const {
    const Whole remainder = (numerator % gaps_ + gaps_) % gaps_;
    return (static_cast<Fixed>((numerator - remainder) / gaps_) << 64) +
           ((remainder << 64) + gaps_ - 1) / gaps_;
  }

  Whole start_;
  Whole distance_;
  int64_t gaps_;
};

bool HasComplexEnd(const Call& call) {
  return call.attributes[0].value.number().im != 0 || call.attributes[1].value.number().im != 0;
}

void WriteLinspace(const Call& call) {
  const Scalar& start = call.attributes[0].value;
  const Scalar& end = call.attributes[1].value;
  if (IsIntegral(call.dtype) && start.IsWhole() && end.IsWhole()) {
    const WholeLine line(WholeOf(start), WholeOf(end), call.out.count());
    return WriteSequence(call, DType::kUInt64, [&](int64_t first, int64_t count, void* values) {
      line.Write(first, count, static_cast<uint64_t*>(values));
    });
  }
  if (HasComplexEnd(call)) return WriteComplexLine(call, std::identity());
  WriteRealLine(call, std::identity());
}

void WriteLogSpace(const Call& call) {
  const double base = call.attributes[3].value.number().re;
  if (HasComplexEnd(call) || (IsComplex(call.dtype) && base < 0)) {
    return WriteComplexLine(
        call, [&](std::complex<double> z) { return std::pow(std::complex(base), z); });
  }
  WriteRealLine(call, [&](double x) { return std::pow(base, x); });
}

[[maybe_unused]] const bool kSpacings[] = {RegisterWriter(kLinspace, WriteLinspace),
                                           RegisterWriter(kLogSpace, WriteLogSpace)};

}  // namespace

Status CheckSpacing(Call& call) {
  FOOTHILL_TRY(CheckFill(call));
  if (!IsComplex(call.dtype)) FOOTHILL_TRY(CheckRealAttributes(call));
  const Attribute& steps = call.attributes[2];
  FOOTHILL_TRY(CheckNotNegative(steps));
  if (call.out.count() == steps.value.integer()) return {};
  return InvalidParam("`out` must have `steps` = {} elements, but has shape {}",
                      steps.value.integer(), ToString(call.out.shape));
}

}  // namespace foothill::ops
