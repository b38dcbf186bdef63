#include <bit>

#include "support/accuracy.h"
#include "support/expect.h"
#include "support/swept_angles.h"

namespace foothill::testing {
namespace {

const bool kSin = AddCase({.op = "Sin",
                           .dtypes = AllDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {[](auto x) { return sin(x); }, SinOfFloat},
                           .complex_function = kMpc<mpc_sin>,
                           .value = HardAngle,
                           .kernel_dtypes = KernelFloats()});

const bool kCos = AddCase({.op = "Cos",
                           .dtypes = AllDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {[](auto x) { return cos(x); }, CosOfFloat},
                           .complex_function = kMpc<mpc_cos>,
                           .value = HardAngle,
                           .kernel_dtypes = KernelFloats()});

const Exact kPi = acos(Exact(-1));

/// Often just inside a range of the reduction, where the kernel's terms are largest.
Value HardTangent(Random& random, aclDataType own, aclDataType dtype) {
  if (random.OneIn(2)) return HardAngle(random, own, dtype);
  const double inside = random.Uniform(-0.1, 0.1);
  return kPi / 4 * (2 * random.Between(-40, 40) + 1) + inside;
}

const bool kTan = AddCase({.op = "Tan",
                           .dtypes = AllDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {[](auto x) { return tan(x); }, TanOfFloat},
                           .complex_function = kMpc<mpc_tan>,
                           .value = HardTangent,
                           .kernel_dtypes = KernelFloats()});

/// Often near an end of the domain, or where the two ranges meet.
Value HardSine(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const auto sign = random.Pick<double>({-1, 1});
  const double nearby = std::pow(10, random.Uniform(-17, 0));
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-1, 1), sign * (1 - nearby),
                             sign * random.Uniform(0.45, 0.6)});
}

const bool kAsin = AddCase({.op = "Asin",
                            .dtypes = AllDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = [](auto x) { return asin(x); },
                            .complex_function = kMpc<mpc_asin>,
                            .value = HardSine,
                            .kernel_dtypes = KernelFloats()});

/// Often where two ranges meet, or a power of two, whose rounding in a quotient counts most.
Value HardSlope(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const auto edge = random.Pick<double>({0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4});
  return random.Pick<Value>({random.AnyValue(own), random.ModerateValue(own),
                             edge * random.Uniform(0.95, 1.05),
                             -edge * random.Uniform(0.95, 1.05)});
}

const bool kAtan = AddCase({.op = "Atan",
                            .dtypes = AllDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = [](auto x) { return atan(x); },
                            .complex_function = kMpc<mpc_atan>,
                            .value = HardSlope,
                            .kernel_dtypes = KernelFloats()});

std::vector<Expected> Direction(const Point& point) {
  return {{atan2(point.inputs[0].re, point.inputs[1].re)}};
}

const bool kAtan2 = AddCase({.op = "Atan2",
                             .dtypes = RealDTypes(),
                             .promotes = Promotes::kToFloat,
                             .reference = Direction,
                             .value = HardSlope,
                             .kernel_dtypes = KernelFloats()});

Exact ExactSinc(const Exact& x) {
  if (x == 0) return 1;
  return x.is_finite() && x == floor(x) ? 0 : sin(kPi * x) / (kPi * x);
}

/// pi x is rounded here, so the argument is first brought next to 0.
double SincOfFloat(double x) {
  if (x == 0 || !std::isfinite(x)) return x == 0 ? 1 : kNan;
  const double whole = std::nearbyint(x);
  if (x == whole) return 0;
  const double sign = static_cast<int64_t>(whole) % 2 == 0 ? 1 : -1;
  return sign * std::sin(M_PI * (x - whole)) / (M_PI * x);
}

Value ComplexSinc(const Value& z) {
  const Value angle = Value(kPi) * z;
  return abs(z) == 0 ? 1 : Mpc(mpc_div, Mpc(mpc_sin, angle), angle);
}

/// Often next to a zero, or half way between two.
Value HardTurns(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const double halves = std::nearbyint(random.Scaled(random.Uniform(-1, 1), 0, 54)) / 2;
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-10, 10),
                             halves + random.Scaled(random.Uniform(-1, 1), -40, -2)});
}

const bool kSinc = AddCase({.op = "Sinc",
                            .dtypes = AllDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = {ExactSinc, SincOfFloat},
                            .complex_function = ComplexSinc,
                            .value = HardTurns});

TEST(SinCos, SpecialValues) {
  for (const auto as : {Float, Double, Half}) {
    ExpectExactly("Sin", {as(-0.0)}, as(-0.0));
    ExpectExactly("Cos", {as(-0.0)}, as(1));
    for (const double x : {kInf, -kInf, kNan}) {
      ExpectExactly("Sin", {as(x)}, as(kNan));
      ExpectExactly("Cos", {as(x)}, as(kNan));
    }
  }
  ExpectExactly("Sin", {Float(-1e-45)}, Float(-1e-45));
}

TEST(SinCosTan, ReduceTheAnglesClosestToAMultipleOfHalfPi) {
  for (const double x : {0x1.6ac5b262ca1ffp849, 0x1.6c6cbc45dc8dep5, 0x1.fffffffffffffp1023}) {
    ExpectClose("Sin", {Double(x)}, Double(sin(Exact(x))));
    ExpectClose("Cos", {Double(x)}, Double(cos(Exact(x))));
    ExpectClose("Tan", {Double(x)}, Double(tan(Exact(x))));
  }
  for (const double x : {0x1.f37c8ap95, 0x1.f9cbe2p7, 0x1.fffffep127}) {
    ExpectClose("Sin", {Float(x)}, Float(sin(Exact(x))));
    ExpectClose("Cos", {Float(x)}, Float(cos(Exact(x))));
    ExpectClose("Tan", {Float(x)}, Float(tan(Exact(x))));
  }
}

TEST(SinCos, HaveTheRelativeErrorThatPolarsBoundNeeds) {
  for (const char* op : {"Sin", "Cos"}) {
    EXPECT_LE(Sweep(CaseOf(op), ACL_FLOAT, 0, 4093, 1 << 19).relative, 0x1p-23);
  }
}

TEST(Tan, KeepsItsBoundWhereTheReducedAnglePassesAQuarterOfPi) {
  const auto first = std::bit_cast<uint32_t>(0x1.58p16F);
  EXPECT_LE(Sweep(CaseOf("Tan"), ACL_FLOAT, first, 1, 1 << 16).ulp, 2);
}

TEST(TanAsinAtan, KeepSignedZerosAndTinyValues) {
  for (const char* op : {"Tan", "Asin", "Atan"}) {
    for (const double x : {0.0, -0.0, 1e-30, -1e-45, kNan}) ExpectExactly(op, {Float(x)}, Float(x));
    for (const double x : {0.0, -0.0, 1e-30, -5e-324, kNan})
      ExpectExactly(op, {Double(x)}, Double(x));
  }
}

TEST(TanAsinAtan, EndsOfTheirDomains) {
  for (const auto as : {Float, Double, Half}) {
    for (const double sign : {-1, 1}) {
      ExpectExactly("Tan", {as(sign * kInf)}, as(kNan));
      ExpectExactly("Asin", {as(sign)}, as(sign * kPi / 2));
      ExpectExactly("Asin", {as(sign * kInf)}, as(kNan));
      ExpectExactly("Atan", {as(sign)}, as(sign * kPi / 4));
      ExpectExactly("Atan", {as(sign * kInf)}, as(sign * kPi / 2));
    }
  }
  ExpectExactly("Asin", {Float(1 + 0x1p-23)}, Float(kNan));
  ExpectExactly("Asin", {Double(-1 - 0x1p-52)}, Double(kNan));
}

TEST(Atan2, GivesTheRoundedAngleOnAxesAndDiagonals) {
  const double special[] = {0.0, -0.0, 1, -1, kInf, -kInf, kNan};
  for (const auto as : {Float, Double}) {
    for (const double y : special) {
      for (const double x : special) {
        ExpectExactly("Atan2", {as(y), as(x)}, as(atan2(Exact(y), Exact(x))));
      }
    }
  }
}

TEST(Atan2, TakesQuotientsThatOverflowOrVanish) {
  ExpectExactly("Atan2", {Float(-3e38), Float(1e-45)}, Float(-kPi / 2));
  ExpectExactly("Atan2", {Float(-1e-45), Float(3e38)}, Float(-0.0));
  ExpectExactly("Atan2", {Float(1e-45), Float(-3e38)}, Float(kPi));
  ExpectExactly("Atan2", {Double(0x1p-1000), Double(0x1p70)}, Double(0x1p-1070));
}

TEST(Atan2, RefusesComplexInput) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("Atan2", {x, Tensor(ACL_COMPLEX64, {2}), x}, "or DOUBLE, but has COMPLEX64");
}

TEST(Sinc, IsOneAtZeroAndZeroAtOtherWholeNumbers) {
  for (const auto as : {Float, Double}) {
    for (const double x : {0.0, -0.0, 1e-45, -1e-20}) ExpectExactly("Sinc", {as(x)}, as(1));
    for (const double x : {1.0, -1.0, 2.0, -3.0, 0x1p23 - 1, 0x1p23 + 1, 0x1p52 + 1, -3e38}) {
      ExpectExactly("Sinc", {as(x)}, as(0.0));
    }
    for (const double x : {kInf, -kInf, kNan}) ExpectExactly("Sinc", {as(x)}, as(kNan));
    ExpectClose("Sinc", {as(0x1p23 - 0.5)}, as(-1 / (kPi * (0x1p23 - 0.5))));
  }
}

TEST(Sinc, OfComplexValuesOverflowsOnlyWithItsResult) {
  for (const Value& z : {Value(0.25, 199), Value(0.25, -227), Value(0x1p50 + 0.25, 230)}) {
    ExpectClose("Sinc", {Complex128(z)}, Complex128(ComplexSinc(z)));
  }
  ExpectExactly("Sinc", {Complex128({0.25, 1e300})}, Complex128({kInf, -kInf}));
  ExpectExactly("Sinc", {Complex128({5e-324, -5e-324})}, Complex128({1, 0}));
  ExpectExactly("Sinc", {Complex64(1, kInf)}, Complex64(kNan, kNan));
}

TEST(Sinc, OfComplexValuesHasExactZeros) {
  const Tensor out(ACL_COMPLEX128, {3});
  Invoke("Sinc", {Tensor::Of(ACL_COMPLEX128, {3}, {1, -2, 1e308}), out});
  for (const Value& z : out.Values()) EXPECT_TRUE(abs(z) == 0) << ToString(z);
}

TEST(SinCosTan, OfComplexValuesOverflowOnlyWithTheirResult) {
  const Value z(0.75, 710.5);
  ExpectClose("Sin", {Complex128(z)}, Complex128(Mpc(mpc_sin, z)));
  ExpectClose("Cos", {Complex128(z)}, Complex128(Mpc(mpc_cos, z)));
  ExpectClose("Sin", {Complex128({1e300, 1})}, Complex128(Mpc(mpc_sin, Value(1e300, 1))));
  ExpectExactly("Sin", {Complex64(-0.0, kInf)}, Complex64(-0.0, kInf));
  ExpectExactly("Cos", {Complex64(0, kInf)}, Complex64(kInf, -0.0));
  ExpectExactly("Tan", {Complex64(1, -1e30)}, Complex64(0, -1));
  ExpectExactly("Tan", {Complex64(2, kInf)}, Complex64(-0.0, 1));
}

TEST(AsinAtan, TakeTheSideOfACutFromTheSignOfZero) {
  for (const double sign : {-1, 1}) {
    ExpectClose("Asin", {Complex64(2, sign * 0.0)}, Complex64(M_PI_2, sign * 1.3169579));
    ExpectClose("Atan", {Complex64(sign * 0.0, 2)}, Complex64(sign * M_PI_2, 0.54930614));
    ExpectExactly("Atan", {Complex64(0, sign)}, Complex64(0, sign * kInf));
  }
}

TEST(AsinAtan, TakeHugeComplexValues) {
  ExpectClose("Asin", {Complex128({1e308, 1e308})},
              Complex128({kPi / 4, log(Exact(1e308) * sqrt(Exact(8)))}));
  ExpectClose("Atan", {Complex128({1e300, 1e300})}, Complex128({kPi / 2, 0.5 / Exact(1e300)}));
  ExpectExactly("Asin", {Complex64(1, -kInf)}, Complex64(0, -kInf));
  ExpectExactly("Atan", {Complex64(-kInf, 1)}, Complex64(-M_PI_2, 0));
}

}  // namespace
}  // namespace foothill::testing
