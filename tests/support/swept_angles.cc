#include "support/swept_angles.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "support/exact.h"

namespace foothill::testing {
namespace {

using Turns = unsigned __int128;  // A fraction of a turn, so that whole turns wrap away.

constexpr int kSteps = 1024;  // In a turn.
constexpr int kBias = 127;

struct SineAndCosine {
  double sine;
  double cosine;
};

/// The last place of a float with each exponent field, taken as an angle.
const std::array<Turns, 255> kLastPlaces = [] {
  std::array<Turns, 255> places;
  mpfr_t turns;
  mpfr_init2(turns, 320);
  for (int i = 0; i < 255; ++i) {
    mpfr_const_pi(turns, MPFR_RNDN);
    mpfr_d_div(turns, std::ldexp(0.5, i - kBias - 23), turns, MPFR_RNDN);
    places[i] = 0;
    for (int word = 0; word < 2; ++word) {
      mpfr_frac(turns, turns, MPFR_RNDN);
      mpfr_mul_2si(turns, turns, 64, MPFR_RNDN);
      places[i] = places[i] << 64 | mpfr_get_uj(turns, MPFR_RNDZ);
    }
  }
  mpfr_clear(turns);
  return places;
}();

const std::array<SineAndCosine, kSteps> kAtSteps = [] {
  std::array<SineAndCosine, kSteps> values;
  const Exact step = 4 * acos(Exact(0)) / kSteps;
  for (int i = 0; i < kSteps; ++i) {
    const double sine = i % (kSteps / 2) == 0 ? 0 : sin(i * step).ToDouble();
    values[i].sine = values[(i + 3 * kSteps / 4) % kSteps].cosine = sine;
  }
  return values;
}();

/// The nearest step, and Taylor series for the angle that is left.
inline SineAndCosine OfFloat(double x) {
  if (std::abs(x) < 0x1p-28) return {x, 1};
  if (!std::isfinite(x)) return {x - x, x - x};
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(x));
  Turns turns = kLastPlaces[bits >> 23 & 0xff] * ((bits & 0x7fffff) | 0x800000);
  if (x < 0) turns = -turns;
  const SineAndCosine& at = kAtSteps[static_cast<int>((turns + (Turns{1} << 117)) >> 118)];
  const Turns rest = turns * kSteps;
  const auto high = static_cast<double>(static_cast<int64_t>(rest >> 64));
  const auto low = static_cast<double>(static_cast<uint32_t>(rest >> 32));
  const double r = (high + low * 0x1p-32) * (0x1p-63 * std::numbers::pi / kSteps);
  const double square = r * r;
  const double sine = r + r * square * (-1.0 / 6 + square * (1.0 / 120));
  const double versine = square * (0.5 - square * (1.0 / 24));
  return {at.sine + (at.cosine * sine - at.sine * versine),
          at.cosine - (at.sine * sine + at.cosine * versine)};
}

}  // namespace

double SinOfFloat(double x) { return OfFloat(x).sine; }
double CosOfFloat(double x) { return OfFloat(x).cosine; }

double TanOfFloat(double x) {
  const SineAndCosine both = OfFloat(x);
  return both.sine / both.cosine;
}

}  // namespace foothill::testing
