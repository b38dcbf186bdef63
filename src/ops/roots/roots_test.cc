#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Mostly positive, and with every exponent.
Value Radicand(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (random.OneIn(3)) return random.AnyValue(own);
  const int last = own == ACL_DOUBLE ? 1023 : 127;
  return random.OneIn(2) ? random.Uniform(0.5, 8)
                         : random.Scaled(random.Uniform(1, 2), -last - 52, last);
}

const bool kSqrt = AddCase({.op = "Sqrt",
                            .dtypes = AllDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = [](auto x) { return sqrt(x); },
                            .complex_function = kMpc<mpc_sqrt>,
                            .value = Radicand});

Value Inverse(const Value& z) { return Mpc(mpc_div, Value(1), z); }

const bool kRsqrt =
    AddCase({.op = "Rsqrt",
             .dtypes = AllDTypes(),
             .promotes = Promotes::kToFloat,
             .function = [](auto x) { return 1 / sqrt(x); },
             .complex_function = [](const Value& z) { return Inverse(Mpc(mpc_sqrt, z)); },
             .value = Radicand});

const bool kReciprocal = AddCase({.op = "Reciprocal",
                                  .dtypes = AllDTypes(),
                                  .promotes = Promotes::kToFloat,
                                  .function = [](auto x) { return 1 / x; },
                                  .complex_function = Inverse});

const bool kCbrt = AddCase({.op = "Cbrt",
                            .dtypes = RealDTypes(),
                            .promotes = Promotes::kToFloat,
                            .function = [](auto x) { return cbrt(x); },
                            .value = Radicand});

std::vector<Expected> Length(const Point& point) {
  return {{hypot(point.inputs[0].re, point.inputs[1].re)}};
}

/// Often of a size at which squares, or the result, start to overflow or underflow.
Value HardSide(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (random.OneIn(3)) return random.AnyValue(own);
  const double x = random.Uniform(-2, 2);
  return own == ACL_DOUBLE ? random.Scaled(x, {0, 0, 511, 1023, -495, -520, -1023})
                           : random.Scaled(x, {0, 0, 63, 127, -47, -70, -127});
}

const bool kHypot = AddCase({.op = "Hypot",
                             .dtypes = RealDTypes(),
                             .promotes = Promotes::kToFloat,
                             .reference = Length,
                             .value = HardSide});

TEST(Roots, SpecialValues) {
  // The input, then Sqrt, Rsqrt, Reciprocal and Cbrt of it.
  const double rows[][5] = {{0, 0, kInf, kInf, 0},    {-0.0, -0.0, -kInf, -kInf, -0.0},
                            {kInf, kInf, 0, 0, kInf}, {-kInf, kNan, kNan, -0.0, -kInf},
                            {-1, kNan, kNan, -1, -1}, {kNan, kNan, kNan, kNan, kNan}};
  for (const auto as : {Float, Double, Half}) {
    for (const auto& [x, root, inverse_root, inverse, cube_root] : rows) {
      ExpectExactly("Sqrt", {as(x)}, as(root));
      ExpectExactly("Rsqrt", {as(x)}, as(inverse_root));
      ExpectExactly("Reciprocal", {as(x)}, as(inverse));
      ExpectExactly("Cbrt", {as(x)}, as(cube_root));
    }
  }
}

TEST(Roots, TakeTheSideOfTheCutFromTheSignOfZero) {
  for (const double sign : {-1, 1}) {
    ExpectExactly("Sqrt", {Complex64(-4, sign * 0.0)}, Complex64(0, sign * 2));
    ExpectExactly("Rsqrt", {Complex64(-4, sign * 0.0)}, Complex64(0, sign * -0.5));
    ExpectExactly("Sqrt", {Complex64(-kInf, sign)}, Complex64(0, sign * kInf));
    ExpectExactly("Sqrt", {Complex64(kNan, sign * kInf)}, Complex64(kInf, sign * kInf));
  }
}

TEST(Roots, TakeHugeAndTinyComplexValues) {
  for (const Value& z : {Value(1.7e308, -1.7e308), Value(-3e-308, 4e-309)}) {
    ExpectClose("Sqrt", {Complex128(z)}, Complex128(Mpc(mpc_sqrt, z)));
    ExpectClose("Rsqrt", {Complex128(z)}, Complex128(Inverse(Mpc(mpc_sqrt, z))));
    ExpectClose("Reciprocal", {Complex128(z)}, Complex128(Inverse(z)));
  }
  for (const char* op : {"Rsqrt", "Reciprocal"}) {
    ExpectExactly(op, {Complex64(0, 0)}, Complex64(kInf, kNan));
    ExpectExactly(op, {Complex64(kInf, kInf)}, Complex64(0, -0.0));
  }
}

TEST(Cbrt, OfAnExactCubeIsExact) {
  const auto expect = [](aclDataType dtype, int last_root, int exponent) {
    std::vector<Value> roots;
    std::vector<Value> cubes;
    for (int n = last_root; n > 0; n -= 1 + last_root / 1000) {
      roots.emplace_back(ldexp(Exact(n % 2 == 0 ? n : -n), exponent));
      cubes.push_back(roots.back() * roots.back() * roots.back());
    }
    const Tensor x = Tensor::Of(dtype, {std::ssize(cubes)}, cubes);
    Invoke("InplaceCbrt", {x});
    ExpectValues(x, roots);
  };
  OnEveryTarget([&] {
    for (const int exponent : {-49, 0, 34}) expect(ACL_FLOAT, 256, exponent);
    for (const int exponent : {-358, 0, 323}) expect(ACL_DOUBLE, 208063, exponent);
  });
}

TEST(Hypot, NeitherOverflowsNorUnderflowsEarly) {
  for (const double unit : {0x1p-149, 0x1p-70, 1.0, 0x1p62, 0x1p125}) {
    ExpectExactly("Hypot", {Float(3 * unit), Float(-4 * unit)}, Float(5 * unit));
  }
  for (const double unit : {0x1p-1074, 0x1p-530, 1.0, 0x1p510, 0x1p1021}) {
    ExpectExactly("Hypot", {Double(-3 * unit), Double(4 * unit)}, Double(5 * unit));
  }
  ExpectExactly("Hypot", {Float(3e38), Float(3e38)}, Float(kInf));
}

TEST(Hypot, SpecialValues) {
  for (const auto as : {Float, Double, Half}) {
    ExpectExactly("Hypot", {as(kNan), as(-kInf)}, as(kInf));
    ExpectExactly("Hypot", {as(kInf), as(kNan)}, as(kInf));
    ExpectExactly("Hypot", {as(kNan), as(0)}, as(kNan));
    ExpectExactly("Hypot", {as(-0.0), as(-0.0)}, as(0));
    ExpectExactly("Hypot", {as(-0.1), as(0)}, as(0.1));
  }
}

TEST(Roots, CbrtAndHypotRefuseComplexInput) {
  const Tensor z(ACL_COMPLEX64, {2});
  ExpectRefusal("Cbrt", {z, z}, "or DOUBLE, but has COMPLEX64");
  ExpectRefusal("Hypot", {z, z, z}, "or DOUBLE, but has COMPLEX64");
}

}  // namespace
}  // namespace foothill::testing
