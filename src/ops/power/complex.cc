#include <cmath>

#include "engine/complex_function.h"
#include "ops/power/declarations.h"

namespace foothill::ops {
namespace {

constexpr double kMostFactors = 64;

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

/// exp(w log(z)), with the cut of the logarithm. Anything to the power 0 is 1, as is 1 to any.
ComplexDouble ComplexPow(ComplexDouble z, ComplexDouble w) {
  if (w == 0.0 || z == 1.0) return 1;
  if (w.imag() != 0) return std::exp(w * std::log(z));
  const double n = w.real();
  if (n == 1) return z;
  if (n == 0.5) return std::sqrt(z);
  // Products are faster, and keep i^2 real.
  const bool ordinary = std::isfinite(z.real()) && std::isfinite(z.imag()) && z != 0.0;
  if (ordinary && std::abs(n) <= kMostFactors && n == std::trunc(n)) {
    return WholePower(z, static_cast<int>(n));
  }
  return std::exp(n * std::log(z));  // As n + 0i, it would turn an infinite logarithm into NaN.
}

[[maybe_unused]] const bool kComplexPow = RegisterComplexFunction<ComplexPow>(kPowTensorTensor);

}  // namespace
}  // namespace foothill::ops
