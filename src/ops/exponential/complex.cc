#include <algorithm>
#include <cmath>

#include "engine/complex_function.h"
#include "ops/exponential/declarations.h"
#include "simd/complex_log1p.h"
#include "simd/exp_constants.h"

namespace foothill::ops {
namespace {

bool IsFinite(ComplexDouble z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

/// exp(i (high + low)), for an angle that one double cannot hold.
ComplexDouble Turn(double high, double low) { return std::polar(1.0, high) * std::polar(1.0, low); }

/// What the rounding of a - b takes from it.
double DifferenceError(double a, double b) {
  const double of_b = a - (a - b);
  return (a - ((a - b) + of_b)) + (of_b - b);
}

ComplexDouble Exp2(ComplexDouble z) {
  constexpr auto kLn2 = ExpConstants<double>::kLn2;
  const double y = z.imag();
  const double angle = y * kLn2[0];
  if (y == 0) return {std::exp2(z.real()), y};
  if (!IsFinite(z)) return std::exp(ComplexDouble(z.real(), angle));

  // A part may be finite although the magnitude is not.
  const double x = std::clamp(z.real(), -4096.0, 4096.0);
  const int whole = static_cast<int>(x);
  const ComplexDouble w =
      std::exp2(x - whole) * Turn(angle, std::fma(y, kLn2[0], -angle) + y * kLn2[1]);
  return {std::ldexp(w.real(), whole), std::ldexp(w.imag(), whole)};
}

ComplexDouble Expm1(ComplexDouble z) {
  const double x = z.real();
  const double y = z.imag();
  if (y == 0) return {std::expm1(x), y};
  if (!(std::abs(x) < 1)) return std::exp(z) - 1.0;
  const double half_sine = std::sin(y / 2);
  return {std::fma(std::expm1(x), std::cos(y), -2 * half_sine * half_sine),
          std::exp(x) * std::sin(y)};
}

/// The real part of 1 + exp(x + iy) without its cancellation near x = 0, y = pi.
double RealOfOnePlusExp(double expm1_x, double cos_y, double cos_half_y) {
  return std::fma(expm1_x, cos_y, 2 * cos_half_y * cos_half_y);
}

/// With t = exp(-|x|), it is (1 + t cos y, t sin y) / |1 + t exp(iy)|^2 for x >= 0. For x < 0, the
/// first part is t (t + cos y).
ComplexDouble Sigmoid(ComplexDouble z) {
  const double x = z.real();
  const double y = z.imag();
  const double t = std::exp(-std::abs(x));
  if (y == 0) return {(x < 0 ? t : 1) / (1 + t), y};
  if (std::isinf(x) && !std::isfinite(y)) return {x < 0 ? 0.0 : 1.0, 0};

  const double cosine = std::cos(y);
  const double im = t * std::sin(y);
  if (!(std::abs(x) < 1)) {
    const double re = x < 0 ? t * (t + cosine) : std::fma(t, cosine, 1);
    return ComplexDouble(re, im) / std::fma(t, t + 2 * cosine, 1);
  }
  const double m = std::expm1(-std::abs(x));
  const double c = std::cos(y / 2);
  const double re = x < 0 ? t * std::fma(2 * c, c, m) : RealOfOnePlusExp(m, cosine, c);
  return ComplexDouble(re, im) / std::fma(m, m, 4 * t * c * c);
}

/// a + log(1 + exp(b - a)), where `a` has the greater real part.
ComplexDouble LogAddExp(ComplexDouble a, ComplexDouble b) {
  if (a.real() < b.real()) std::swap(a, b);
  const double x = a.real() == b.real() ? 0 : b.real() - a.real();  // Also for equal infinities.
  if (std::isinf(x)) return a;

  // Halves, since the difference of the angles may overflow.
  const double from = a.imag() / 2;
  const double to = b.imag() / 2;
  const ComplexDouble half = Turn(to - from, DifferenceError(to, from));
  const ComplexDouble turn = half * half;
  const double t = std::exp(x);
  if (t * turn.real() > -0.5) {  // Then the sum is no smaller than 1/2.
    const double correction = t == 0 || x == 0 ? 0 : t * DifferenceError(b.real(), a.real());
    return a + ComplexLog1p((t + correction) * turn);
  }
  const double re = RealOfOnePlusExp(std::expm1(x), turn.real(), half.real());
  return a + std::log(ComplexDouble(re, t * turn.imag()));
}

}  // namespace

FOOTHILL_REGISTER_COMPLEX(kExp2, Exp2(z));
FOOTHILL_REGISTER_COMPLEX(kExpm1, Expm1(z));
FOOTHILL_REGISTER_COMPLEX(kSigmoid, Sigmoid(z));
[[maybe_unused]] const bool kLogAddExpComplexRegistered =
    RegisterComplexFunction<LogAddExp>(kLogAddExp);

}  // namespace foothill::ops
