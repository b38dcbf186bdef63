#include "ops/reduce/mapping.h"

#include <cmath>

#include "core/elements.h"
#include "ops/reduce/pointwise.h"

namespace foothill::ops {
namespace {

template <class T>
T* RowOf(const View& matrix, int64_t row) {
  return reinterpret_cast<T*>(matrix.data + row * matrix.strides[0] * SizeOf(matrix.dtype));
}

void Scale(const View& values, const View& /*centers*/, double factor, const View& mapped) {
  const int64_t parts = values.shape[1] * (IsComplex(values.dtype) ? 2 : 1);
  for (int64_t row = 0; row < values.shape[0]; ++row) {
    const double* x = RowOf<double>(values, row);
    double* y = RowOf<double>(mapped, row);
    for (int64_t i = 0; i < parts; ++i) y[i] = x[i] * factor;
  }
}

void TakeMagnitudes(const View& values, const View& /*centers*/, double factor,
                    const View& mapped) {
  for (int64_t row = 0; row < values.shape[0]; ++row) {
    const auto* x = RowOf<Complex<double>>(values, row);
    double* y = RowOf<double>(mapped, row);
    for (int64_t i = 0, cols = values.shape[1]; i < cols; ++i) {
      const double re = x[i].re * factor;
      const double im = x[i].im * factor;
      const double square = re * re + im * im;
      y[i] = square > 0x1p-960 && square < 0x1p1023 ? std::sqrt(square) : std::hypot(re, im);
    }
  }
}

void Exponentiate(const View& values, const View& centers, double /*factor*/, const View& mapped) {
  ExpOfDifference(mapped.dtype, values, centers, mapped);
}

template <class T, bool kSquares>
void Deviate(const View& values, const View& centers, double /*factor*/, const View& mapped) {
  for (int64_t row = 0; row < values.shape[0]; ++row) {
    const T* x = RowOf<T>(values, row);
    double* y = RowOf<double>(mapped, row);
    for (int64_t i = 0, cols = values.shape[1]; i < cols; ++i) {
      const T center = RowOf<T>(centers, row)[i * centers.strides[1]];
      const uint64_t difference = static_cast<uint64_t>(x[i]) - static_cast<uint64_t>(center);
      const auto distance = static_cast<double>(x[i] < center ? -difference : difference);
      y[i] = kSquares ? distance * distance : x[i] < center ? -distance : distance;
    }
  }
}

}  // namespace

Mapping IntegerDeviations(DType dtype, bool squares) {
  if (dtype == DType::kInt64) {
    return {dtype, DType::kDouble, squares ? Deviate<int64_t, true> : Deviate<int64_t, false>};
  }
  return {dtype, DType::kDouble, squares ? Deviate<uint64_t, true> : Deviate<uint64_t, false>};
}

Mapping Scaling(DType dtype, double factor) {
  const DType wide = IsComplex(dtype) ? DType::kComplex128 : DType::kDouble;
  return {wide, wide, Scale, factor};
}

Mapping Magnitudes(double factor) {
  return {DType::kComplex128, DType::kDouble, TakeMagnitudes, factor};
}

Mapping Exponentials(DType dtype) { return {dtype, dtype, Exponentiate}; }

void MendSums(std::span<double> sums, std::span<const double> scaled) {
  for (size_t i = 0; i < sums.size(); ++i) {
    if (!std::isfinite(sums[i]) && !std::isnan(scaled[i])) sums[i] = scaled[i] / kSumScale;
  }
}

}  // namespace foothill::ops
