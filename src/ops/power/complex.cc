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

/// exp(w log(z)), with the cut of the logarithm. Anything to the power 0 is 1.
ComplexDouble ComplexPow(ComplexDouble z, ComplexDouble w) {
  if (w.imag() != 0) return std::exp(w * std::log(z));
  const double n = w.real();
  if (n == 0) return 1;
  // Products are faster, and keep i^2 real. They cannot be trusted once they leave the range.
  if (std::abs(n) <= kMostFactors && n == std::trunc(n)) {
    const ComplexDouble product = RepeatedProduct(z, static_cast<int>(std::abs(n)));
    if (std::isnormal(std::abs(product.real()) + std::abs(product.imag()))) {
      return n > 0 ? product : 1.0 / product;
    }
  }
  return std::exp(n * std::log(z));  // As n + 0i, it would turn an infinite logarithm into NaN.
}

[[maybe_unused]] const bool kRegistered = RegisterComplexFunction<ComplexPow>(kPowTensorTensor);

}  // namespace
}  // namespace foothill::ops
