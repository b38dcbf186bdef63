#include "ops/reduce/mapping.h"

#include <cmath>

#include "core/elements.h"
#include "ops/reduce/softmax_kernels.h"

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

}  // namespace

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
