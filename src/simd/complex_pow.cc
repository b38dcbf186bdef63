#include "simd/complex_pow.h"

#include <algorithm>
#include <cmath>

namespace foothill {
namespace {

using ComplexDouble = std::complex<double>;

ComplexDouble RepeatedProduct(ComplexDouble z, int factors) {
  if (factors == 1) return z;
  const ComplexDouble root = RepeatedProduct(z, factors / 2);
  return factors % 2 == 0 ? root * root : root * root * z;
}

ComplexDouble Scaled(ComplexDouble z, int exponent) {
  return {std::scalbn(z.real(), exponent), std::scalbn(z.imag(), exponent)};
}

/// For a finite `z` other than 0. Its exponent is set aside, so that no product leaves the range.
ComplexDouble WholePower(ComplexDouble z, int n) {
  const int exponent = std::ilogb(std::max(std::abs(z.real()), std::abs(z.imag())));
  const ComplexDouble product = RepeatedProduct(Scaled(z, -exponent), std::abs(n));
  return Scaled(n > 0 ? product : std::conj(product) / std::norm(product), n * exponent);
}

}  // namespace

ComplexDouble AnyComplexPow(ComplexDouble z, ComplexDouble w) {
  if (w == 0.0 || z == 1.0) return 1;
  if (w.imag() != 0) return std::exp(w * std::log(z));
  const double n = w.real();
  if (n == 1) return z;
  if (n == 0.5) return std::sqrt(z);
  const bool ordinary = std::isfinite(z.real()) && std::isfinite(z.imag()) && z != 0.0;
  if (ordinary && std::abs(n) <= kMostFactors && n == std::trunc(n)) {
    return WholePower(z, static_cast<int>(n));
  }
  return std::exp(n * std::log(z));  // As n + 0i, it would turn an infinite logarithm into NaN.
}

}  // namespace foothill
