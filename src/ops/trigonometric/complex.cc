#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/complex_function.h"
#include "ops/trigonometric/declarations.h"
#include "simd/half_pi.h"

namespace foothill::ops {
namespace {

constexpr double kPi = 2 * HalfPi<double>::kTerms[0];
constexpr double kPiError = 2 * HalfPi<double>::kTerms[1];

/// sin(pi z) / (pi z) for a finite z other than 0, computed in T.
template <class T>
ComplexDouble SincIn(ComplexDouble z) {
  // Exact, and so is the distance to the nearest zero of the sine.
  const double whole = std::nearbyint(z.real());
  const T angle = T{kPi} * (z.real() - whole);
  const T sign = std::fmod(whole, 2) == 0 ? 1 : -1;

  // Past 1000 the result is infinite. Before, cosh and sinh would magnify the rounding of pi y.
  const T y = std::clamp(z.imag(), -1000.0, 1000.0);
  const T height = kPi * y;
  const T error = std::fma(T{kPi}, y, -height) + kPiError * y;
  const T cosh = std::cosh(height);
  const T sinh = std::sinh(height);
  const std::complex<T> sine(std::sin(angle) * (cosh + error * sinh),
                             std::cos(angle) * (sinh + error * cosh));
  return ComplexDouble(sine / std::complex<T>(z) / (sign * kPi));
}

ComplexDouble Sinc(ComplexDouble z) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(z.real()) || !std::isfinite(z.imag())) return {kNan, kNan};
  if (std::norm(z) < 0x1p-60) return 1.0 - kPi * kPi / 6 * z * z;
  // The sine overflows a double long before the quotient does.
  static_assert(std::numeric_limits<long double>::max_exponent > 5000);
  return std::abs(z.imag()) < 200 ? SincIn<double>(z) : SincIn<long double>(z);
}

}  // namespace

FOOTHILL_REGISTER_COMPLEX(kAsin, std::asin(z));
FOOTHILL_REGISTER_COMPLEX(kAtan, std::atan(z));
FOOTHILL_REGISTER_COMPLEX(kSinc, Sinc(z));

}  // namespace foothill::ops
