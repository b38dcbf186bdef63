#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Often tiny, or in the first steps of the table, or where the result overflows.
Value HardArgument(Random& random, aclDataType own, aclDataType dtype) {
  const double end = Info(Info(dtype).part).max_exponent() * M_LN2;
  const auto sign = random.Pick<double>({-1, 1});
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-0.2, 0.2), random.Uniform(-1, 1),
                             random.Uniform(-4, 4), random.Uniform(-45, 45),
                             random.Scaled(random.Uniform(-1, 1), -60, 0),
                             sign * (end + random.Uniform(-15, 2))});
}

/// Often near 0 or 1, where the logarithm's argument is near 1, or where a square gets large.
Value HardResult(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const double tiny = random.Scaled(random.Uniform(-1, 1), -56, 0);
  return random.Pick<Value>({random.AnyValue(own), tiny, 1 + tiny, random.Uniform(-0.15, 0.15),
                             random.Uniform(1, 1.01), random.Uniform(-1, 3),
                             random.Scaled(random.Uniform(1, 2), 0, 66)});
}

template <auto kComplex, auto kValue>
bool AddHyperbolic(const char* op, const UnaryFunction& real, const DTypes& kernel_dtypes = {}) {
  return AddCase({.op = op,
                  .dtypes = AllDTypes(),
                  .promotes = Promotes::kToFloat,
                  .function = real,
                  .complex_function = kMpc<kComplex>,
                  .value = kValue,
                  .kernel_dtypes = kernel_dtypes});
}

const bool kSinh = AddHyperbolic<mpc_sinh, HardArgument>(
    "Sinh", [](auto x) { return sinh(x); }, KernelFloats());
const bool kCosh = AddHyperbolic<mpc_cosh, HardArgument>(
    "Cosh", [](auto x) { return cosh(x); }, KernelFloats());
const bool kTanh = AddHyperbolic<mpc_tanh, HardArgument>("Tanh", [](auto x) { return tanh(x); });
const bool kAsinh = AddHyperbolic<mpc_asinh, HardResult>("Asinh", [](auto x) { return asinh(x); });
const bool kAcosh = AddHyperbolic<mpc_acosh, HardResult>("Acosh", [](auto x) { return acosh(x); });
const bool kAtanh = AddHyperbolic<mpc_atanh, HardResult>("Atanh", [](auto x) { return atanh(x); });

TEST(Hyperbolic, SpecialValues) {
  for (const auto as : {Float, Double, Half}) {
    for (const double sign : {1.0, -1.0}) {
      ExpectExactly("Sinh", {as(sign * kInf)}, as(sign * kInf));
      ExpectExactly("Cosh", {as(sign * kInf)}, as(kInf));
      ExpectExactly("Cosh", {as(sign * 0)}, as(1));
      ExpectExactly("Tanh", {as(sign * kInf)}, as(sign));
      ExpectExactly("Asinh", {as(sign * kInf)}, as(sign * kInf));
      ExpectExactly("Atanh", {as(sign)}, as(sign * kInf));
      for (const double x : {1.001, 3e38, kInf}) ExpectExactly("Atanh", {as(sign * x)}, as(kNan));
    }
    ExpectExactly("Acosh", {as(1)}, as(0));
    ExpectExactly("Acosh", {as(kInf)}, as(kInf));
    for (const double x : {0.999, 0.0, -1.0, -3e38, -kInf})
      ExpectExactly("Acosh", {as(x)}, as(kNan));
    for (const char* op : {"Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh"}) {
      ExpectExactly(op, {as(kNan)}, as(kNan));
    }
  }
}

TEST(Hyperbolic, OddFunctionsKeepZerosAndTinyValues) {
  for (const char* op : {"Sinh", "Tanh", "Asinh", "Atanh"}) {
    for (const double x : {0.0, -0.0, 5e-324, -1e-45, 1e-30}) {
      ExpectExactly(op, {Float(x)}, Float(x));
      ExpectExactly(op, {Double(x)}, Double(x));
    }
    ExpectExactly(op, {Complex64(-0.0, -0.0)}, Complex64(-0.0, -0.0));
  }
}

TEST(Hyperbolic, TanhNeverExceedsOne) {
  std::vector<Value> xs(1024);
  for (size_t i = 0; i < xs.size(); ++i) xs[i] = 7 + static_cast<double>(i) / 64;
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const Tensor x = Tensor::Of(dtype, {1024}, xs);
    Invoke("InplaceTanh", {x});
    for (const Value& y : x.Values()) ASSERT_LE(y.re.ToDouble(), 1);
  }
}

TEST(Hyperbolic, DoesNotOverflowEarly) {
  for (const char* op : {"Sinh", "Cosh"}) {
    ExpectClose(op, {Float(89)}, Float(2.2448064e38));
    ExpectExactly(op, {Float(89.5)}, Float(kInf));
    ExpectClose(op, {Double(710.4)}, Double(exp(Exact(710.4)) / 2));
    ExpectExactly(op, {Double(710.5)}, Double(kInf));
  }
  for (const char* op : {"Asinh", "Acosh"}) {
    ExpectClose(op, {Float(1e30)}, Float(69.7707));
    ExpectClose(op, {Double(1.7e308)}, Double(log(2 * Exact(1.7e308))));
  }
}

TEST(Hyperbolic, TakesTheSideOfACutFromTheSignOfZero) {
  for (const double side : {1.0, -1.0}) {
    ExpectClose("Asinh", {Complex64(side * 0, 2)}, Complex64(side * 1.316958, M_PI_2));
    ExpectClose("Acosh", {Complex64(-2, side * 0)}, Complex64(1.316958, side * M_PI));
    ExpectClose("Acosh", {Complex64(0.5, side * 0)}, Complex64(0, side * M_PI / 3));
    ExpectClose("Atanh", {Complex64(2, side * 0)}, Complex64(0.54930615, side * M_PI_2));
  }
}

TEST(Hyperbolic, ComplexInfinities) {
  ExpectExactly("Sinh", {Complex64(-kInf, 2)}, Complex64(kInf, kInf));
  ExpectExactly("Cosh", {Complex64(kInf, -0.0)}, Complex64(kInf, -0.0));
  ExpectExactly("Tanh", {Complex64(-kInf, 1)}, Complex64(-1, 0));
  ExpectExactly("Tanh", {Complex64(1000, 2)}, Complex64(1, -0.0));
  ExpectExactly("Asinh", {Complex64(kInf, kInf)}, Complex64(kInf, M_PI_4));
  ExpectExactly("Acosh", {Complex64(-kInf, 1)}, Complex64(kInf, M_PI));
  ExpectExactly("Atanh", {Complex64(1, 0)}, Complex64(kInf, 0));
  ExpectExactly("Atanh", {Complex64(kInf, -1)}, Complex64(0, -M_PI_2));
}

TEST(Hyperbolic, ComplexResultsDoNotOverflowEarly) {
  const auto expect = [](const char* op, const Value& z) {
    ExpectClose(op, {Item{ACL_COMPLEX128, {z}}},
                {ACL_COMPLEX128, {CaseOf(op).complex_function(z)}});
  };
  for (const char* op : {"Sinh", "Cosh", "Tanh"}) expect(op, {710.7, 0.8});
  for (const char* op : {"Asinh", "Acosh", "Atanh"}) expect(op, {-1e200, 3e200});
}

}  // namespace
}  // namespace foothill::testing
