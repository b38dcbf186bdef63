#include <numbers>

#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Anywhere that erfc is not yet 0 in the dtype, and more often where erf is not yet 1.
Value Abscissa(Random& random, aclDataType own, aclDataType dtype) {
  const double end = dtype == ACL_DOUBLE ? 28 : 11;
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-1, 1), random.Uniform(-6, 6),
                             random.Uniform(0, 3), random.Uniform(0, end)});
}

/// Often so near an end of the domain that only the last few bits differ from 1.
Value Probability(Random& random, aclDataType own, aclDataType dtype) {
  const auto sign = random.Pick<double>({-1, 1});
  const double near_end = sign * (1 - std::exp2(-random.Uniform(0, Info(dtype).digits)));
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-1, 1), near_end, near_end});
}

constexpr double kSlope = 2 * std::numbers::inv_sqrtpi;  // Of erf at 0.

/// Newton's method with the C library. The logarithm of erfc is concave, and nearly a parabola.
double FastErfinv(double x) {
  const double a = std::abs(x);
  if (a < 0x1p-10) {
    const double y = x / kSlope;
    return y * (1 + y * y / 3);  // The next term is below 2^-42 of this.
  }
  if (!(a < 1)) return a == 1 ? x * kInf : kNan;
  double y = std::sqrt(-std::log1p(-a * a)) / kSlope;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it converges, and counts nothing.
  for (double step = 1; std::abs(step) > 0x1p-26 * y; y += step) {
    const double rest = std::erfc(y);
    step = std::log(rest / (1 - a)) * rest * std::exp(y * y) / kSlope;
  }
  return std::copysign(y, x);
}

/// MPFR takes several times as long for all the bits of an Exact.
template <auto kFunction, int kBits = 72>
Exact Shorter(const Exact& x) {
  Exact y;
  mpfr_set_prec(y.raw(), kBits);
  kFunction(y.raw(), x.raw(), MPFR_RNDN);
  return y;
}

/// A Newton step on MPFR's erf takes the 40 bits or more of FastErfinv past 70.
Exact ExactErfinv(const Exact& x) {
  const double y = FastErfinv(x.ToDouble());
  if (y == 0 || !std::isfinite(y)) return y;
  return y - (Shorter<mpfr_erf, 126>(y) - x) * (std::exp(y * y) / kSlope);
}

const bool kErf = AddCase({.op = "Erf",
                           .dtypes = RealDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {Shorter<mpfr_erf>, ::erf},
                           .value = Abscissa});

const bool kErfc = AddCase({.op = "Erfc",
                            .dtypes = RealDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = {Shorter<mpfr_erfc>, ::erfc},
                            .value = Abscissa});

const bool kErfinv = AddCase({.op = "Erfinv",
                              .dtypes = RealDTypes(),
                              .promotes = Promotes::kToFloat,
                              .function = {ExactErfinv, FastErfinv},
                              .value = Probability});

double FastErfGelu(double x) {
  return x == -kInf ? -0.0 : x / 2 * std::erfc(-x / std::numbers::sqrt2);
}

Exact ExactErfGelu(const Exact& x) {
  if (x.ToDouble() < -100) return -0.0;
  return x / 2 * Shorter<mpfr_erfc>(-x / sqrt(Exact(2)));
}

/// (1 + tanh(u)) / 2 is 1 / (1 + exp(-2 u)).
double FastTanhGelu(double x) {
  const double u = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
  return x == -kInf ? -0.0 : x / (1 + std::exp(-2 * u));
}

Exact ExactTanhGelu(const Exact& x) {
  if (x.ToDouble() < -100) return -0.0;
  const Exact u = (x + x * x * x * 44715 / 1000000) / sqrt(acos(Exact(0)));
  return x / (1 + exp(-2 * u));
}

/// Anywhere that either form is not yet 0.
Value Activation(Random& random, aclDataType own, aclDataType dtype) {
  const double end = dtype == ACL_DOUBLE ? -40 : -15;
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-4, 4), random.Uniform(end, 0)});
}

const bool kGelu = AddCase({.op = "Gelu",
                            .dtypes = RealDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = {ExactTanhGelu, FastTanhGelu},
                            .value = Activation});

std::vector<Expected> GeluInForm(const Point& point) {
  const Exact& x = point.inputs[0].re;
  return {{point.attributes[0].re == 0 ? ExactErfGelu(x) : ExactTanhGelu(x)}};
}

Arg GeluForm(Random& random, const catalog::Parameter& /*parameter*/, aclDataType /*dtype*/) {
  return random.Between(0, 1);
}

const bool kGeluV2 = AddCase({.op = "GeluV2",
                              .dtypes = RealDTypes(),
                              .promotes = Promotes::kToFloat,
                              .function = {ExactErfGelu, FastErfGelu},
                              .reference = GeluInForm,
                              .value = Activation,
                              .number = GeluForm,
                              .swept_number = 0});

TEST(Gelu, SpecialValues) {
  constexpr double kRows[][2] = {{0, 0}, {-0.0, -0.0}, {kInf, kInf}, {-kInf, -0.0}, {kNan, kNan}};
  for (const auto as : {Float, Double, Half}) {
    for (const auto& [x, y] : kRows) {
      ExpectExactly("Gelu", {as(x)}, as(y));
      for (const int form : {0, 1}) ExpectExactly("GeluV2", {as(x), form}, as(y));
    }
  }
}

TEST(Gelu, IsTheTanhFormAsOnADevice) {
  ExpectClose("Gelu", {Double(-2.5)}, Double(-0.015084266089998582));
  ExpectClose("GeluV2", {Double(-2.5), 1}, Double(-0.015084266089998582));
  ExpectClose("GeluV2", {Double(-2.5), 0}, Double(-0.015524163314440337));
}

TEST(Gelu, ReachesTheSmallestSubnormal) {
  ExpectExactly("Gelu", {Float(-10.745)}, Float(-0x1p-149));
  ExpectExactly("Gelu", {Double(-21.54)}, Double(-0x1p-1074));
}

TEST(GeluV2, RefusesOtherForms) {
  const Tensor x(ACL_FLOAT, {2});
  for (const int form : {-1, 2}) {
    ExpectRefusal("GeluV2", {x, form, x},
                  "`approximate` must be 0 (erf) or 1 (tanh), but is " + std::to_string(form));
  }
}

TEST(Erf, SpecialValues) {
  // The argument, erf, erfc, erfinv.
  constexpr double kRows[][4] = {{0, 0, 1, 0},       {-0.0, -0.0, 1, -0.0},
                                 {kInf, 1, 0, kNan}, {-kInf, -1, 2, kNan},
                                 {30, 1, 0, kNan},   {kNan, kNan, kNan, kNan}};
  for (const auto as : {Float, Double, Half}) {
    for (const auto& [x, plain, complement, inverse] : kRows) {
      ExpectExactly("Erf", {as(x)}, as(plain));
      ExpectExactly("Erfc", {as(x)}, as(complement));
      ExpectExactly("Erfinv", {as(x)}, as(inverse));
    }
    ExpectExactly("Erfinv", {as(1)}, as(kInf));
    ExpectExactly("Erfinv", {as(-1)}, as(-kInf));
  }
  ExpectExactly("Erfinv", {Float(1 + 0x1p-23)}, Float(kNan));
}

TEST(Erf, NeverPassesOne) {
  std::vector<Value> ramp;
  for (int i = 3 << 10; i < 7 << 10; ++i) ramp.emplace_back(std::ldexp(i, -10));
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const Tensor x = Tensor::Of(dtype, {std::ssize(ramp)}, ramp);
    Invoke("InplaceErf", {x});
    for (const Value& y : x.Values()) ASSERT_LE(y.re.ToDouble(), 1);
  }
}

TEST(Erfc, ReachesTheSmallestSubnormal) {
  ExpectExactly("Erfc", {Float(10.03)}, Float(0x1p-149));
  ExpectExactly("Erfc", {Double(27.21)}, Double(0x1p-1074));
}

TEST(Erfinv, IsFiniteUpToTheLastValueBelowOne) {
  ExpectClose("Erfinv", {Float(1 - 0x1p-24)}, Float(3.8325069));
  ExpectClose("Erfinv", {Double(0x1p-53 - 1)}, Double(-5.863584748755168));
}

}  // namespace
}  // namespace foothill::testing
