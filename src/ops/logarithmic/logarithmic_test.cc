#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Often within a few table entries of `kRoot`, where the result is 0 and its terms cancel.
template <int kRoot>
Value HardArgument(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const double tiny = random.Scaled(random.Uniform(-1, 1), -60, 0);
  return random.Pick<Value>({random.AnyValue(own), abs(random.AnyValue(own).re), kRoot + tiny,
                             kRoot + random.Uniform(-0.15, 0.25), kRoot + random.Uniform(-1, 3),
                             kRoot - 1 + std::abs(tiny)});
}

bool AddLogarithm(const char* op, const UnaryFunction& real, Value (*complex)(const Value&),
                  decltype(&HardArgument<1>) value = HardArgument<1>) {
  return AddCase({.op = op,
                  .dtypes = AllDTypes(),
                  .promotes = Promotes::kToFloat,
                  .function = real,
                  .complex_function = complex,
                  .value = value});
}

template <int kBase>
Value ExactLog(const Value& z) {
  const Value w = Mpc(mpc_log, z);
  return {w.re / log(Exact(kBase)), w.im / log(Exact(kBase))};
}

Value ExactLog1p(const Value& z) { return Mpc(mpc_log, Value(z.re + 1, z.im)); }

const bool kLog = AddLogarithm(
    "Log", [](auto x) { return log(x); }, kMpc<mpc_log>);
const bool kLog2 = AddLogarithm(
    "Log2", [](auto x) { return log2(x); }, ExactLog<2>);
const bool kLog10 = AddLogarithm(
    "Log10", [](auto x) { return log10(x); }, ExactLog<10>);
const bool kLog1p = AddLogarithm(
    "Log1p", [](auto x) { return log1p(x); }, ExactLog1p, HardArgument<0>);

std::vector<Expected> LogOdds(const Point& point) {
  const auto held = [&](const Exact& x) {
    return Converted(x, ACL_DOUBLE, ScalarPrecision(point.dtype)).re;
  };
  const Exact& eps = point.attributes[0].re;
  Exact x = point.inputs[0].re;
  if (!(eps < 0)) {
    const Exact low = held(eps);
    const Exact high = held(1 - low);
    x = x < low ? low : x > high ? high : x;
  }
  return {{log(x) - log1p(-x)}};
}

Value HardProbability(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const double tiny = random.Scaled(random.Uniform(-1, 1), -54, 0);
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(0, 1), 0.5 + tiny / 2,
                             random.Uniform(0.45, 0.55), std::abs(tiny), 1 - std::abs(tiny)});
}

Arg AnyEps(Random& random, const catalog::Parameter& /*eps*/, aclDataType /*dtype*/) {
  return random.Pick<double>({-1, -1, -1, 0, 1e-6, random.Uniform(0, 0.6)});
}

const bool kLogit = AddCase(
    {.op = "Logit",
     .dtypes = RealDTypes(),
     .promotes = Promotes::kToFloat,
     .function = [](auto x) { return x < 0.25 ? log(x / (1 - x)) : log1p((2 * x - 1) / (1 - x)); },
     .reference = LogOdds,
     .value = HardProbability,
     .number = AnyEps,
     .swept_number = -1});

std::vector<Expected> TimesLog(const Point& point) {
  const Exact& x = point.inputs[0].re;
  const Exact& y = point.inputs[1].re;
  return {{x == 0 && !isnan(y) ? 0 : x * log(y)}};
}

const bool kXLogY = AddCase({.op = "XLogYTensor",
                             .dtypes = RealDTypes(),
                             .promotes = Promotes::kToFloat,
                             .reference = TimesLog,
                             .value = HardArgument<1>});

TEST(Logarithm, SpecialValues) {
  for (const auto as : {Float, Double, Half}) {
    for (const char* op : {"Log", "Log2", "Log10"}) {
      for (const auto [x, y] : {std::array{0.0, -kInf},
                                {-0.0, -kInf},
                                {1, 0},
                                {kInf, kInf},
                                {-1e-7, kNan},
                                {-kInf, kNan},
                                {kNan, kNan}}) {
        ExpectExactly(op, {as(x)}, as(y));
      }
    }
    for (const auto [x, y] : {std::array{-1.0, -kInf},
                              {-0.0, -0.0},
                              {0, 0},
                              {kInf, kInf},
                              {-1.001, kNan},
                              {-kInf, kNan},
                              {kNan, kNan}}) {
      ExpectExactly("Log1p", {as(x)}, as(y));
    }
  }
}

TEST(Logarithm, ReachesBothEndsOfTheRange) {
  ExpectClose("Log1p", {Float(3e38)}, Float(88.59685));
  ExpectExactly("Log1p", {Float(-1e-45)}, Float(-1e-45));
  ExpectExactly("Log1p", {Double(5e-324)}, Double(5e-324));
  ExpectClose("Log", {Double(5e-324)}, Double(-744.4400719213812));
  ExpectExactly("Log", {Double(-5e-324)}, Double(kNan));
}

TEST(Logarithm, IsExactForPowersOfItsBase) {
  for (const int n : {-149, -127, -1, 1, 127})
    ExpectExactly("Log2", {Float(std::ldexp(1, n))}, Float(n));
  for (const int n : {-1074, -1023, 1023})
    ExpectExactly("Log2", {Double(std::ldexp(1, n))}, Double(n));
  for (int n = 1; n <= 22; ++n) {
    ExpectExactly("Log10", {Double(pow(Exact(10), Exact(n)))}, Double(n));
    ExpectExactly("Log10", {Float(pow(Exact(10), Exact(n)))}, Float(n));
  }
}

TEST(Logarithm, TakesTheSideOfItsCutFromTheSignOfZero) {
  for (const double side : {1.0, -1.0}) {
    ExpectClose("Log", {Complex64(-1, side * 0)}, Complex64(0, side * M_PI));
    ExpectClose("Log2", {Complex64(-8, side * 0)}, Complex64(3, side * M_PI / M_LN2));
    ExpectClose("Log10", {Complex64(-100, side * 0)}, Complex64(2, side * M_PI / M_LN10));
    ExpectClose("Log1p", {Complex64(-2, side * 0)}, Complex64(0, side * M_PI));
    ExpectExactly("Log1p", {Complex64(side * 0, side * 0)}, Complex64(side * 0, side * 0));
  }
}

TEST(Logarithm, ComplexExtremes) {
  ExpectExactly("Log", {Complex64(-0.0, 0)}, Complex64(-kInf, M_PI));
  ExpectExactly("Log1p", {Complex64(-1, 0)}, Complex64(-kInf, 0));
  for (const char* op : {"Log", "Log2", "Log10", "Log1p"}) {
    ExpectExactly(op, {Complex64(kNan, kInf)}, Complex64(kInf, kNan));
    ExpectExactly(op, {Complex64(kInf, -1)}, Complex64(kInf, -0.0));
    for (const Value& z : {Value(1.7e308, -1.7e308), Value(1e-20, 1e-20), Value(1, 1e-9)}) {
      ExpectClose(op, {Item{ACL_COMPLEX128, {z}}},
                  {ACL_COMPLEX128, {CaseOf(op).complex_function(z)}});
    }
  }
}

TEST(Logit, ClampsNothingUnlessEpsIsAtLeastZero) {
  for (const double eps : {-1.0, -1e-300, kNan}) {
    for (const auto [x, y] : {std::array{0.0, -kInf},
                              {-0.0, -kInf},
                              {0.5, 0},
                              {1, kInf},
                              {-0.25, kNan},
                              {1.25, kNan},
                              {kInf, kNan},
                              {kNan, kNan}}) {
      ExpectExactly("Logit", {Float(x), eps}, Float(y));
      ExpectExactly("Logit", {Double(x), eps}, Double(y));
    }
  }
}

TEST(Logit, ClampsAllButNan) {
  ExpectClose("Logit", {Float(-kInf), 0.25}, Float(-std::log(3)));
  ExpectClose("Logit", {Double(7), 0.25}, Double(std::log(3)));
  ExpectExactly("Logit", {Float(7), 0.0}, Float(kInf));
  ExpectExactly("Logit", {Float(kNan), 0.25}, Float(kNan));
  ExpectClose("Logit", {Half(1), 0x1p-20}, Half(20 * M_LN2));
  ExpectClose("Logit", {Float(0.5), 0.75}, Float(std::log(3)));  // The lower limit comes first.
}

TEST(Logit, KeepsItsAccuracyNextToOneHalf) {
  ExpectClose("Logit", {Float(0.5 - 0x1p-25), -1.0}, Float(-0x1p-23));
  ExpectClose("Logit", {Double(0.5 - 0x1p-54), -1.0}, Double(-0x1p-52));
}

TEST(XLogY, VanishesWithItsFactorUnlessTheOtherIsNan) {
  for (const auto as : {Float, Double, Half}) {
    for (const double y : {0.0, -1.0, 0.5, kInf})
      ExpectExactly("XLogYTensor", {as(-0.0), as(y)}, as(0));
    ExpectExactly("XLogYTensor", {as(0), as(kNan)}, as(kNan));
    ExpectExactly("XLogYTensor", {as(1), as(0)}, as(-kInf));
    ExpectExactly("XLogYTensor", {as(1), as(-1)}, as(kNan));
  }
  ExpectExactly("XLogYScalarSelf", {Scalar{0}, Float(0)}, Float(0));
  ExpectClose("XLogYScalarOther", {Item{ACL_INT32, {3}}, Scalar{2}}, Float(3 * M_LN2));
}

TEST(Logarithm, LogitAndXLogYRefuseComplexInput) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("Logit", {Tensor(ACL_COMPLEX64, {2}), -1.0, x}, "but has COMPLEX64");
  ExpectRefusal("XLogYScalarOther", {x, Scalar{{2, -3}, ACL_COMPLEX64}, x},
                "`other` must have a real dtype, but is 2-3i");
}

}  // namespace
}  // namespace foothill::testing
