#pragma once

#include <cmath>
#include <complex>

namespace foothill {

/// log(1 + z), accurate near 0. The cut runs left from -1.
inline std::complex<double> ComplexLog1p(std::complex<double> z) {
  const double x = z.real();
  const double y = z.imag();
  if (y == 0 && x > -1) return {std::log1p(x), y};
  if (!(std::norm(z) < 0.25)) return std::log(std::complex(1 + x, y));
  return {std::log1p(2 * x + std::fma(x, x, y * y)) / 2, std::atan2(y, 1 + x)};
}

}  // namespace foothill
