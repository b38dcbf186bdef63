#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Often near an end of the domain, where the slope is unbounded, or where the two ranges meet.
Value HardCosine(Random& random, aclDataType own, aclDataType /*dtype*/) {
  const auto sign = random.Pick<double>({-1, 1});
  const double nearby = std::pow(10, random.Uniform(-17, 0));
  return random.Pick<Value>({random.AnyValue(own), random.Uniform(-1, 1), sign * (1 - nearby),
                             sign * (0.5 + random.Uniform(-0.1, 0.1) * nearby),
                             sign * random.Uniform(0.4, 0.9)});
}

template <class T>
T Saturated(const T& x) {
  return x > 1 ? T(1) : x < -1 ? T(-1) : x;
}

const bool kAcos = AddCase({.op = "Acos",
                            .dtypes = AllDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = [](auto x) { return acos(x); },
                            .complex_function = kMpc<mpc_acos>,
                            .value = HardCosine,
                            .kernel_dtypes = {ACL_FLOAT, ACL_FLOAT16}});

const bool kSaturated = AddCase({.op = "AcosSaturated",
                                 .dtypes = RealDTypes(),
                                 .promotes = Promotes::kToFloat,
                                 .function = [](auto x) { return acos(Saturated(x)); },
                                 .value = HardCosine,
                                 .kernel_dtypes = {ACL_FLOAT, ACL_FLOAT16}});

std::vector<Expected> Affine(const Point& point) {
  const Exact& x = point.inputs[0].re;
  const Exact scaled =
      point.attributes[0].re * acos(point.attributes[2].re == 0 ? x : Saturated(x));
  const Exact& b = point.attributes[1].re;
  return {{scaled + b, abs(scaled) + abs(b)}};
}

const bool kAffine = AddCase({.op = "AcosAffine",
                              .dtypes = RealDTypes(),
                              .promotes = Promotes::kToFloat,
                              .reference = Affine,
                              .value = HardCosine,
                              .kernel_dtypes = {ACL_FLOAT, ACL_FLOAT16}});

TEST(Acos, KeepsItsAccuracyNextToOne) {
  ExpectClose("Acos", {Float(1 - 0x1p-13)}, Float(0.015625158));
  for (int k = 1; k <= 16; ++k) {
    for (const double x : {1 - std::pow(10, -k), std::pow(10, -k) - 1}) {
      ExpectClose("Acos", {Double(x)}, Double(acos(Exact(x))));
      ExpectClose("Acos", {Float(x)}, Float(acos(Exact(static_cast<float>(x)))));
    }
  }
}

TEST(Acos, ReachesBothEnds) {
  ExpectClose("Acos", {Float(-0.99995)}, Float(3.1315918));
  ExpectExactly("Acos", {Float(-1)}, Float(3.1415927));
  ExpectExactly("Acos", {Float(1)}, Float(0.0));
  ExpectExactly("Acos", {Double(1)}, Double(0.0));
}

TEST(Acos, IsNanOutsideItsDomain) {
  for (const double x : {1 + 0x1p-23, -1 - 0x1p-23, kInf, -kInf, kNan}) {
    ExpectExactly("Acos", {Float(x)}, Float(kNan));
    ExpectExactly("Acos", {Double(x)}, Double(kNan));
  }
}

TEST(Acos, GivesFloatsForIntegers) {
  ExpectClose("Acos", {Item{ACL_INT32, {0}}}, Float(M_PI_2));
  ExpectClose("Acos", {Item{ACL_INT8, {-1}}}, Double(M_PI));
}

TEST(AcosSaturated, ClampsAllButNan) {
  for (const double x : {1 + 0x1p-23, 2.0, kInf}) {
    ExpectExactly("AcosSaturated", {Float(x)}, Float(0.0));
    ExpectExactly("AcosSaturated", {Float(-x)}, Float(M_PI));
    ExpectExactly("AcosSaturated", {Half(-x)}, Half(M_PI));
  }
  ExpectExactly("AcosSaturated", {Float(kNan)}, Float(kNan));
}

TEST(AcosAffine, ScalesShiftsAndSaturatesOnRequest) {
  const Scalar degrees{180 / M_PI, ACL_DOUBLE};
  ExpectClose("AcosAffine", {Float(0.5), degrees, Scalar{10}, false}, Float(70));
  ExpectExactly("AcosAffine", {Float(1.5), degrees, Scalar{10}, true}, Float(10));
  ExpectExactly("AcosAffine", {Float(1.5), degrees, Scalar{10}, false}, Float(kNan));
}

TEST(Acos, TakesTheSideOfItsCutFromTheSignOfZero) {
  ExpectClose("Acos", {Complex64(2, 0)}, Complex64(0, -1.316958));
  ExpectClose("Acos", {Complex64(2, -0.0)}, Complex64(0, 1.316958));
}

TEST(Acos, DoesNotCancelFarOutOnTheCut) {
  ExpectClose("Acos", {Complex64(-1e18, 0)}, Complex64(3.1415927, -42.13968));
}

TEST(AcosAffine, RefusesAComplexCoefficient) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("AcosAffine", {x, Scalar{1}, Scalar{{2, -3}, ACL_COMPLEX64}, false, x},
                "`b` must be real, but is 2-3i");
}

}  // namespace
}  // namespace foothill::testing
