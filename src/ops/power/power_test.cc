#include "support/expect.h"

namespace foothill::testing {
namespace {

constexpr const char* kPow = "PowTensorTensor";

Exact IntegerPower(const Exact& base, const Exact& exponent) {
  if (exponent < 0) return abs(base) == 1 ? pow(base, exponent) : 0;
  uint64_t power = 1;
  for (int bit = 63; bit >= 0; --bit) {
    power *= power * ((exponent.LowBits() >> bit & 1) != 0 ? base.LowBits() : 1);
  }
  return power;
}

std::vector<Expected> Power(const Point& point) {
  const Value& z = point.inputs[0];
  const Value& w = point.inputs[1];
  if (Info(point.dtype).is_integral()) return {{IntegerPower(z.re, w.re)}};
  if (!Info(point.dtype).is_complex()) return {{pow(z.re, w.re)}};
  const Value logarithm = Mpc(mpc_log, z);
  // As w + 0i, a real exponent would turn the infinite logarithm of an integer 0 into NaN.
  const Value power =
      Mpc(mpc_exp, w.im == 0 ? Value(w.re * logarithm.re, w.re * logarithm.im) : w * logarithm);
  return {{power, abs(power) * (1 + abs(w) * (1 + abs(logarithm)))}};
}

/// A base or an exponent. Values near 1 and large ones meet often enough to give the hard pairs.
/// Negative integers and complex zeros have tests of their own.
Value PowerOperand(Random& random, aclDataType own, aclDataType dtype) {
  if (Info(dtype).is_complex()) {
    Value value = random.OneIn(4) ? random.Between(-64, 64) : random.ModerateValue(own);
    if (random.OneIn(8)) value = static_cast<double>(random.Between(-3, 5)) / 2;
    // Errors count at the size of the result, which must not be far out of the dtype's range.
    if (dtype != ACL_COMPLEX128 && abs(value) > 6) value = {fmod(value.re, 4), fmod(value.im, 4)};
    return abs(value) == 0 ? 1 : value;
  }
  if (Info(dtype).is_integral()) {
    const int bits = 8 * std::min(Info(own).size, Info(dtype).size) - 1;
    const uint64_t value = random.Bits() >> (64 - bits);
    return value >> random.Between(0, bits - 1);
  }
  const double sign = random.OneIn(3) ? -1 : 1;
  const int digits = Info(dtype).digits;
  return random.Pick<Value>(
      {random.AnyValue(own), random.Uniform(0.5, 2), random.Uniform(-70, 70),
       static_cast<double>(random.Between(-6, 8)) / 2,
       1 + random.Scaled(random.Uniform(-1, 1), {-3, -4, -5, 8 - digits}),
       sign * random.Scaled(random.Uniform(1, 2), {6, 9, 11, 14, digits - 1})});
}

const bool kCase =
    AddCase({.op = kPow, .dtypes = AllDTypes(), .reference = Power, .value = PowerOperand});

void ExpectPowers(const Tensor& out, const std::vector<Exact>& powers) {
  const std::vector<Value> got = out.Values();
  for (size_t i = 0; i < got.size(); ++i) {
    ASSERT_LE(UlpError(got[i], {powers[i]}, out.dtype()), DeclaredBound(Entry(kPow), out.dtype()))
        << "element " << i << " is " << ToString(got[i]) << ", not " << ToString(powers[i]);
  }
}

/// Each base with each exponent, as a scalar and as a tensor, against MPFR, which follows C99.
void ExpectEveryPair(aclDataType dtype, const std::vector<Value>& bases,
                     const std::vector<Value>& exponents) {
  const Tensor x = Tensor::Of(dtype, {std::ssize(bases)}, bases);
  const Tensor out(dtype, x.shape());
  for (const Value& given : exponents) {
    const Value exponent = Converted(given, ACL_DOUBLE, dtype);
    SCOPED_TRACE(std::string(Info(dtype).name) + " to the power " + ToString(exponent));
    std::vector<Exact> powers;
    for (const Value& base : x.Values()) powers.push_back(pow(base.re, exponent.re));
    OnEveryTarget([&] {
      Invoke(kPow, {x, Tensor::Of(dtype, {1}, {exponent}), out});
      ExpectPowers(out, powers);
      Invoke("PowTensorScalar", {x, Scalar{exponent, dtype}, out});
      ExpectPowers(out, powers);
    });
  }
}

TEST(Pow, HasTheSpecialValuesOfC99) {
  std::vector<Value> values = {kNan};
  for (const double x : {0.0, 5e-324, 1e-45, 0.5, 1.0, 1.5, 2.0, 3.0, 65.0, 0x1p24 - 1, 0x1p53 - 1,
                         3e38, 1e308, kInf}) {
    values.insert(values.end(), {x, -x});
  }
  for (const aclDataType dtype : DTypesOf(Family::kFloat, Family::kFloat)) {
    ExpectEveryPair(dtype, values, values);
  }
  ExpectExactly("PowTensorScalar", {Float(-0.0), Scalar{0.5}}, Float(0.0));
  ExpectExactly("PowTensorScalar", {Float(-kInf), Scalar{0.5}}, Float(kInf));
}

TEST(Pow, ShortcutsKeepTheBoundInEveryBinade) {
  Random random(5);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const int highest = Info(dtype).max_exponent();
    std::vector<Value> bases;
    for (int e = -highest - Info(dtype).digits; e <= highest; ++e) {
      bases.emplace_back(std::ldexp(random.Uniform(1, 2), e));
    }
    ExpectEveryPair(dtype, bases, {2, 3, 0.5, 1, -0.5, -1, -2});
  }
}

TEST(Pow, KeepsTheBoundWhereTheExponentMagnifiesTheLogarithm) {
  Random random(6);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const double range = Info(dtype).max_exponent() + Info(dtype).digits;
    std::vector<Value> bases;
    std::vector<Value> exponents;
    std::vector<Exact> powers;
    for (int i = 0; i < 6000; ++i) {
      const double near_one = 1 + random.Scaled(random.Uniform(-1, 1), {-1, -3, -4, -20});
      const Exact x = Converted(near_one, ACL_DOUBLE, dtype).re;
      const Exact y = i % 3 == 0 ? 64 : random.Uniform(-range, range) / log2(x);
      bases.emplace_back(x);
      exponents.push_back(Converted(y, ACL_DOUBLE, dtype));
      powers.push_back(pow(x, exponents.back().re));
    }
    const Tensor out(dtype, {6000});
    Invoke(kPow, {Tensor::Of(dtype, {6000}, bases), Tensor::Of(dtype, {6000}, exponents), out});
    ExpectPowers(out, powers);
  }
}

TEST(Pow, IsExactWhereTheDTypeHoldsThePower) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    std::vector<Value> bases;
    std::vector<Value> exponents;
    std::vector<Value> powers;
    for (int root = 2; root < 300; ++root) {
      for (int n = 1; pow(Exact(root), n) < std::ldexp(1, Info(dtype).digits); ++n) {
        bases.insert(bases.end(), {root, root * root});
        exponents.insert(exponents.end(), {n, n / 2.0});
        powers.insert(powers.end(), 2, pow(Exact(root), n));
      }
    }
    const Tensor out(dtype, {std::ssize(bases)});
    Invoke(kPow,
           {Tensor::Of(dtype, out.shape(), bases), Tensor::Of(dtype, out.shape(), exponents), out});
    ExpectValues(out, powers);
  }
}

TEST(Pow, OfIntegersWrapsAndTruncatesReciprocals) {
  ExpectExactly(kPow, {Item{ACL_INT64, {3}}, Item{ACL_INT64, {39}}},
                {ACL_INT64, {4052555153018976267}});
  // Base, exponent, power.
  constexpr int kRows[][3] = {{2, -1, 0},   {1, -2, 1}, {-1, -3, -1}, {-1, -128, 1}, {0, -1, 0},
                              {127, -2, 0}, {0, 0, 1},  {-3, 3, -27}, {-2, 7, -128}, {-2, 64, 0}};
  for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}) {
    for (const auto& [x, n, power] : kRows) {
      ExpectExactly(kPow, {Item{dtype, {x}}, Item{dtype, {n}}}, {dtype, {power}});
      ExpectExactly("PowScalarTensor", {Scalar{x, ACL_INT64}, Item{dtype, {n}}}, {dtype, {power}});
    }
  }
}

TEST(Pow, OfIntegersDoesNotWrapAnExponentOfRankZero) {
  ExpectExactly(kPow, {Item{ACL_UINT8, {2}}, Tensor::Of(ACL_INT32, {}, {256})}, {ACL_UINT8, {0}});
}

TEST(Pow, OfIntegersRefusesAScalarExponentOutOfRange) {
  const Tensor x(ACL_INT8, {2});
  ExpectRefusal("PowTensorScalar", {x, Scalar{-1, ACL_INT64}, x},
                "`exponent` must be from 0 to 127 for a power of INT8, but is -1");
  ExpectRefusal("InplacePowTensorScalar", {x, Scalar{256, ACL_INT64}}, "but is 256");
  ExpectExactly("PowTensorScalar", {Item{ACL_INT8, {2}}, Scalar{-1}}, Float(0.5));
}

TEST(Pow, OfComplexValuesKeepsCutsZerosAndRange) {
  ExpectExactly("PowTensorScalar", {Complex64(0, 1), Scalar{2}}, Complex64(-1, 0));
  ExpectExactly(kPow, {Complex64(kNan, kInf), Complex64(0, 0)}, Complex64(1, 0));
  ExpectExactly(kPow, {Complex64(0, 0), Complex64(0, 0)}, Complex64(1, 0));
  ExpectExactly(kPow, {Complex64(0, 0), Complex64(2, 0)}, Complex64(0, 0));
  ExpectExactly(kPow, {Complex64(0, 0), Complex64(-1, 0)}, Complex64(kInf, -0.0));
  ExpectExactly(kPow, {Complex64(kInf, 0), Complex64(2, 0)}, Complex64(kInf, 0));
  ExpectClose(kPow, {Complex64(-4, 0), Complex64(0.25, 0)}, Complex64(1, 1));
  ExpectClose(kPow, {Complex64(-4, -0.0), Complex64(0.25, 0)}, Complex64(1, -1));
  ExpectExactly(kPow, {Complex64(-kInf, 0), Complex64(1, 0)}, Complex64(-kInf, 0));
  ExpectExactly(kPow, {Complex64(-kInf, 0), Complex64(0.5, 0)}, Complex64(0, kInf));
  ExpectExactly(kPow, {Complex64(-4, 0), Complex64(0.5, 0)}, Complex64(0, 2));
  ExpectExactly(kPow, {Complex64(1, 0), Complex64(kNan, kInf)}, Complex64(1, 0));
  // The square of the base overflows.
  ExpectExactly("PowTensorScalar", {Item{ACL_COMPLEX128, {{0, 1e200}}}, Scalar{2}},
                {ACL_COMPLEX128, {{-kInf, 0}}});
  ExpectExactly("PowTensorScalar", {Item{ACL_COMPLEX128, {0x1p530}}, Scalar{-2}},
                {ACL_COMPLEX128, {{0x1p-1060, -0.0}}});
  // The square of the power's size is subnormal.
  ExpectClose("PowTensorScalar", {Complex128({3e-80, 4e-80}), Scalar{-2}},
              Complex128({-7e160 / 625, -24e160 / 625}));
}

TEST(Pow, OfARealComplexValueKeepsTheSignOfItsZero) {
  for (const double zero : {0.0, -0.0}) {
    for (const auto& [n, power] : {std::pair{1.0, 4.0}, {2, 16}, {3, 64}, {0.5, 2}, {2.5, 32}}) {
      ExpectExactly(kPow, {Complex64(4, zero), Complex64(n, 0)}, Complex64(power, zero));
    }
  }
}

TEST(Pow, OfComplex64DoesNotMagnifyTheRoundingOfAFloat) {
  const Tensor out(ACL_COMPLEX64, {1});
  const Value z(0.6F, 0.8F);
  Invoke("PowTensorScalar", {Tensor::Of(ACL_COMPLEX64, {1}, {z}), Scalar{1e6}, out});
  EXPECT_LE(UlpError(out.Values()[0], {Mpc(mpc_pow, z, Value(1e6))}, ACL_COMPLEX64), 0.6);
}

TEST(Pow, OfComplexValuesHasTheSameBitsBesideAnyOtherLanes) {
  const std::vector<Value> bases = {{0.3, -1.7}, {-2, 0},   {1, -0.0}, {0, 0},   {0, 1e30},
                                    {1e-30, 5},  {kInf, 1}, {kNan, 0}, {-0.0, 3}};
  const std::vector<Value> exponents = {0, 1, 2, 7, -3, 64, 65, 0.5, -1.5, {2, 0.25}, kNan};
  const int64_t count = std::ssize(bases) * std::ssize(exponents);  // Coprime, so all pairs.
  for (const aclDataType dtype : {ACL_COMPLEX64, ACL_COMPLEX128}) {
    const Tensor z = Tensor::Of(dtype, {count}, bases);
    const Tensor w = Tensor::Of(dtype, {count}, exponents);
    const Tensor out(dtype, {count});
    ExpectSameBitsEverywhere(kPow, {z, w, out}, out);
    for (int64_t i = 0; i < count; ++i) {
      const Tensor alone(dtype, {64});
      Invoke(kPow, {z.View({64}, {0}, i), w.View({64}, {0}, i), alone});
      EXPECT_TRUE(std::equal(out.at(i), out.at(i + 1), alone.at())) << "element " << i;
    }
  }
}

}  // namespace
}  // namespace foothill::testing
