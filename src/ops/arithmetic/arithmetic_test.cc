#include "support/expect.h"

namespace foothill::testing {
namespace {

const Scalar kOne{1};

/// The bounds of complex results bar overflow and underflow of a product.
Value ArithmeticOperand(Random& random, aclDataType own, aclDataType dtype) {
  return Info(dtype).is_complex() ? random.ModerateValue(own) : random.AnyValue(own);
}

/// Complex division has no such condition.
Value ScaledOperand(Random& random, aclDataType own, aclDataType dtype) {
  Value value = ArithmeticOperand(random, own, dtype);
  if (!Info(dtype).is_complex() || Info(own).is_integral()) return value;
  const int limit =
      std::min(Info(Info(own).part).max_exponent(), Info(Info(dtype).part).max_exponent());
  const auto exponent = static_cast<int>(random.Between(-limit - 8, limit - 6));
  return {ldexp(value.re, exponent), ldexp(value.im, exponent)};
}

/// A value that promotes nothing.
Scalar Alpha(Random& random, aclDataType dtype) {
  if (random.OneIn(2)) return {1, random.Pick(AllDTypes())};
  if (Info(dtype).is_integral())
    return {random.Between(-300, 300), random.Pick<aclDataType>({ACL_INT32, ACL_FLOAT})};
  const aclDataType own = random.Pick(DTypesOf(Family::kInteger, Info(dtype).family));
  return {random.ModerateValue(own), own};
}

template <int kSign>
std::vector<Expected> ScaledSum(const Point& point) {
  const Value& self = point.inputs[0];
  const Value& other = point.inputs[1];
  const Value alpha = {point.attributes[0].re * kSign, point.attributes[0].im * kSign};
  if (alpha.im == 0) return {{{self.re + alpha.re * other.re, self.im + alpha.re * other.im}}};
  return {{self + alpha * other, abs(self) + abs(alpha * other)}};
}

std::vector<Expected> Product(const Point& point) {
  if (Info(point.dtype).is_complex()) return {{point.inputs[0] * point.inputs[1]}};
  return {{point.inputs[0].re * point.inputs[1].re}};
}

std::vector<Expected> Quotient(const Point& point) {
  const Value& a = point.inputs[0];
  const Value& b = point.inputs[1];
  if (b.im == 0) return {{{a.re / b.re, a.im / b.re}}};
  const Value top = a * Value(b.re, -b.im);
  const Exact norm = b.re * b.re + b.im * b.im;
  return {{{top.re / norm, top.im / norm}, abs(top) / norm}};
}

const bool kAdd = AddCase({.op = "Add",
                           .dtypes = AllDTypes(),
                           .reference = ScaledSum<1>,
                           .value = ArithmeticOperand,
                           .scalar = Alpha,
                           .kernel_dtypes = KernelNumbers()});

const bool kSub = AddCase({
    .op = "Sub",
    .dtypes = AllDTypes(),
    .reference = ScaledSum<-1>,
    .value = ArithmeticOperand,
    .scalar = Alpha,
    .skips = IsOfBools,
    .kernel_dtypes = KernelNumbers(),
});

const bool kMul = AddCase({.op = "Mul",
                           .dtypes = AllDTypes(),
                           .reference = Product,
                           .value = ArithmeticOperand,
                           .kernel_dtypes = KernelNumbers()});

bool IsIntegerDivision(Family highest, aclDataType out) {
  return highest <= Family::kInteger && Info(out).family == Family::kInteger;
}

const bool kDiv = AddCase({.op = "Div",
                           .dtypes = AllDTypes(),
                           .promotes = Promotes::kToFloat,
                           .reference = Quotient,
                           .value = ScaledOperand,
                           .skips = IsIntegerDivision,
                           .kernel_dtypes = KernelFloats()});

/// 192 bits tell any quotient from the next whole number, wherever a double could show it.
std::vector<Expected> WholeQuotient(const Point& point, bool floors) {
  const Exact& a = point.inputs[0].re;
  const Exact& b = point.inputs[1].re;
  if (Info(point.dtype).is_integral() && b == 0) return {{0}};
  if (!floors || b == 0) return {{trunc(a / b)}};
  if (!a.is_finite()) return {{kNan}};
  if (abs(b) == kInf && a * b < 0) return {{-1}};
  return {{floor(a / b)}};
}

/// Tenths give quotients next to a whole number. Those of large values by small ones pass the
/// last whole number that the dtype can count to.
Value DivisionOperand(Random& random, aclDataType own, aclDataType dtype) {
  if (Info(dtype).is_complex()) return ScaledOperand(random, own, dtype);
  const int digits = Info(dtype).digits;
  return random.Pick<Value>({random.AnyValue(own), random.AnyValue(own), random.Between(-3, 3),
                             static_cast<double>(random.Between(-99, 99)) / 10,
                             random.Scaled(random.Uniform(-1, 1), digits - 2, digits + 9)});
}

const bool kFloorDivide =
    AddCase({.op = "FloorDivide",
             .dtypes = RealDTypes(),
             .reference = [](const Point& point) { return WholeQuotient(point, true); },
             .keeps_integers = true,
             .value = DivisionOperand,
             .skips = IsOfBools});

/// Mode 0 is drawn only where it promotes as the others do, and has no Ascend C kernel.
Arg Mode(Random& random, const catalog::Parameter& /*mode*/, aclDataType dtype) {
  return Info(dtype).is_complex() ? 0 : random.Between(dtype == ACL_DOUBLE ? 0 : 1, 2);
}

std::vector<Expected> QuotientInMode(const Point& point) {
  const Exact& mode = point.attributes[0].re;
  return mode == 0 ? Quotient(point) : WholeQuotient(point, mode == 2);
}

const bool kDivMod = AddCase({.op = "DivMod",
                              .dtypes = AllDTypes(),
                              .reference = QuotientInMode,
                              .keeps_integers = true,
                              .value = DivisionOperand,
                              .number = Mode,
                              .skips = IsOfBools});

TEST(Add, IsCorrectlyRoundedWithAlphaOne) {
  Random random(3);
  for (const aclDataType dtype : DTypesOf(Family::kFloat, Family::kFloat)) {
    std::vector<Value> a(3000);
    std::vector<Value> b(3000);
    std::vector<Value> sums;
    for (size_t i = 0; i < a.size(); ++i) {
      a[i] = random.AnyValue(dtype);
      b[i] = random.AnyValue(dtype);
      sums.emplace_back(a[i].re + b[i].re);
    }
    OnEveryTarget([&] {
      const Tensor out(dtype, {3000});
      Invoke("Add", {Tensor::Of(dtype, {3000}, a), Tensor::Of(dtype, {3000}, b), kOne, out});
      ExpectValues(out, sums);
    });
  }
}

TEST(Add, PromotesThenComputes) {
  ExpectExactly("Add", {Item{ACL_UINT8, {200}}, Item{ACL_INT8, {100}}, kOne}, {ACL_INT16, {300}});
  ExpectExactly("Add", {Item{ACL_UINT8, {200}}, Item{ACL_UINT8, {100}}, kOne}, {ACL_INT16, {44}});
}

TEST(Add, CountsARankZeroTensorOnlyIfOfAHigherKind) {
  const Tensor one = Tensor::Of(ACL_DOUBLE, {}, {1});
  ExpectExactly("Add", {Half(1), one, kOne}, Half(2));
  ExpectExactly("Add", {Half(2048), one, kOne}, Double(2048));  // The sum is rounded to FLOAT16.
  ExpectExactly("Add", {Item{ACL_INT32, {1 << 30}}, one, kOne}, Double(0x1p30 + 1));
}

TEST(Add, PromotesByTheValueOfAlpha) {
  const Item big{ACL_INT64, {(1LL << 60) + 1}};
  const Item three{ACL_INT32, {3}};
  ExpectExactly("Add", {big, three, Scalar{2.0}}, {ACL_INT64, {(1LL << 60) + 7}});
  ExpectExactly("Add", {three, three, Scalar{0.5}}, Float(4.5));
  ExpectExactly("Add", {three, three, Scalar{{0, 2}, ACL_COMPLEX64}}, Complex64(3, 6));
}

TEST(Add, OfAWholeFloatKeepsTheDigitsOfIntegers) {
  const auto int32 = [](int32_t value) { return Item{ACL_INT32, {value}}; };
  ExpectExactly("Adds", {int32(2147483548), kOne, kOne}, int32(2147483549));
  ExpectExactly("AddV3", {kOne, int32(16777217), kOne}, int32(16777218));
  ExpectExactly("Muls", {int32(16777217), Scalar{3}}, int32(50331651));
  ExpectExactly("Divs", {Item{ACL_INT64, {(1LL << 40) + 1}}, kOne}, {ACL_INT64, {(1LL << 40) + 1}});
  ExpectExactly("Muls", {int32(10), Scalar{0.7}}, int32(7));  // In FLOAT, as a fraction asks.
}

TEST(Add, KeepsThePartsOfComplexNumbersApart) {
  ExpectExactly("Add", {Complex64(1, 2), Complex64(kInf, 3), Scalar{2}}, Complex64(kInf, 8));
}

TEST(Add, ChecksShapesEvenWhenEmpty) {
  const Tensor empty(ACL_FLOAT, {0});
  Invoke("Add", {empty, Tensor(ACL_FLOAT, {1}), kOne, empty});
  ExpectRefusal("Add", {empty, Tensor(ACL_FLOAT, {2}), kOne, empty},
                "`self` of shape [0] and `other` of shape [2] must broadcast");
}

TEST(Add, InPlaceKeepsTheShapeOfSelf) {
  ExpectRefusal("InplaceAdd", {Tensor(ACL_FLOAT, {3}), Tensor(ACL_FLOAT, {2, 3}), kOne},
                "`selfRef` must have shape [2, 3]");
}

TEST(Sub, RefusesBools) {
  const Tensor x(ACL_BOOL, {2});
  ExpectRefusal("Sub", {x, x, kOne, x}, "`self` and `other` must not promote to BOOL");
}

TEST(Mul, DoesNotNarrowAScalarFirst) {
  ExpectExactly("Muls", {Half(0x1p-10), Scalar{131072}}, Half(128));
  ExpectExactly("Mul", {Half(0x1p-10), Tensor::Of(ACL_FLOAT, {}, {131072})}, Half(128));
}

TEST(Mul, OfIntegersByAFloatScalarIsFloat) {
  ExpectExactly("Muls", {Item{ACL_INT32, {1}}, Scalar{2.5, ACL_DOUBLE}}, Float(2.5));
  ExpectExactly("Muls", {Item{ACL_INT32, {(1 << 24) + 1}}, Scalar{1.5, ACL_DOUBLE}},
                Float(0x1.8p24));
}

TEST(Mul, SurvivesComplexProductsThatOverflow) {
  ExpectExactly("Mul", {Complex64(0x1.1p64, 0x1p64), Complex64(0x1.1p64, 0x1p64)},
                Complex64(0x1.08p125, kInf));
  ExpectExactly("Mul", {Complex64(3e20, 1e20), Complex64(3e20, 1e20)}, Complex64(kInf, kInf));
  const Item huge{ACL_COMPLEX128, {{0x1.1p512, 0x1p512}}};
  ExpectExactly("Mul", {huge, huge}, {ACL_COMPLEX128, {{0x1.08p1021, kInf}}});
}

TEST(Mul, KeepsSubnormals) {
  ExpectExactly("Mul", {Float(1e-38), Float(0.25)}, Float(static_cast<float>(1e-38) * 0.25));
}

TEST(Div, ScalesComplexOperands) {
  for (const double part : {1e30, 3e38, 1e-30, 1e-45}) {
    ExpectExactly("Div", {Complex64(part, part), Complex64(part, part)}, Complex64(1, 0));
  }
  const Item huge{ACL_COMPLEX128, {{1e308, 1e308}}};
  ExpectExactly("Div", {huge, huge}, {ACL_COMPLEX128, {1}});
}

TEST(Div, HandlesSpecialComplexDivisors) {
  ExpectExactly("Div", {Complex64(1, -1), Complex64(0, 0)}, Complex64(kInf, -kInf));
  ExpectExactly("Div", {Complex64(1e30, 1e-30), Complex64(2, 0)}, Complex64(5e29, 5e-31));
  ExpectExactly("Div", {Complex64(3e38, 1), Complex64(kInf, 1)}, Complex64(0, 0));
  ExpectExactly("Div", {Complex64(kInf, 1), Complex64(1, 1)}, Complex64(kInf, -kInf));
  ExpectExactly("Div", {Complex64(1, 1), Complex64(1, kNan)}, Complex64(kNan, kNan));
}

TEST(Div, OfIntegersIntoIntegersIsTheExactQuotientTruncatedAndSaturated) {
  Random random(4);
  const DTypes integers = DTypesOf(Family::kInteger, Family::kInteger);
  for (int trial = 0; trial < 600; ++trial) {
    const aclDataType dtype = random.Pick(integers);
    const aclDataType other = random.Pick(integers);
    const bool scalar = random.OneIn(2);
    std::vector<Value> a(40);
    std::vector<Value> b(40, random.AnyValue(other));
    std::vector<Value> quotients;
    for (size_t i = 0; i < a.size(); ++i) {
      a[i] = random.AnyValue(dtype);
      if (!scalar) b[i] = random.AnyValue(other);
      quotients.emplace_back(a[i].re / b[i].re);
    }
    const Tensor out(random.Pick(integers), {40});
    const Args args = {Tensor::Of(dtype, {40}, a),
                       scalar ? Arg(Scalar{b[0], other}) : Tensor::Of(other, {40}, b), out};
    SCOPED_TRACE(Describe("Div", args));
    Invoke(scalar ? "Divs" : "Div", args);
    ExpectValues(out, quotients);
  }
}

TEST(Div, OfIntegersNeverTraps) {
  const auto int64 = [](int64_t value) { return Item{ACL_INT64, {value}}; };
  ExpectExactly("Div", {int64(INT64_MIN), int64(-1)}, int64(INT64_MAX));
  ExpectExactly("Div", {int64(-5), int64(0)}, int64(INT64_MIN));
  ExpectExactly("Div", {int64(0), int64(0)}, int64(0));
  ExpectExactly("Div", {int64(4052555153018976267), int64(3)}, int64(1350851717672992089));
  ExpectExactly("Divs", {Item{ACL_UINT64, {UINT64_MAX}}, Scalar{3, ACL_INT64}},
                {ACL_UINT64, {UINT64_MAX / 3}});
}

TEST(FloorDivide, IsTheFloorOfTheExactQuotient) {
  ExpectExactly("FloorDivide", {Double(1), Double(0.1)}, Double(9));
  ExpectExactly("FloorDivide", {Float(-1e-30), Float(1e30)}, Float(-1));
  // The floor is a tie, 2^24 + 1, though the quotient is above it.
  ExpectExactly("FloorDivide", {Float(50331652), Float(3)}, Float(0x1p24));
}

TEST(FloorDivide, SpecialValues) {
  constexpr double kRows[][3] = {{1, 0, kInf},     {-0.0, 3, -0.0},    {0, -3, -0.0},
                                 {0, 0, kNan},     {kInf, 2, kNan},    {kInf, -0.0, -kInf},
                                 {1, kInf, 0},     {-1, kInf, -1},     {1, -kInf, -1},
                                 {0, -kInf, -0.0}, {kInf, kInf, kNan}, {kNan, kInf, kNan}};
  for (const auto as : {Float, Double, Half}) {
    for (const auto& [a, b, want] : kRows) ExpectExactly("FloorDivide", {as(a), as(b)}, as(want));
  }
}

TEST(FloorDivide, OfIntegersWrapsAndNeverTraps) {
  for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}) {
    const auto as = [&](const Value& value) { return Item{dtype, {value}}; };
    const Item lowest = as(-std::ldexp(1, 8 * Info(dtype).size - 1));
    ExpectExactly("FloorDivide", {lowest, as(-1)}, lowest);
    ExpectExactly("FloorDivide", {as(-7), as(2)}, as(-4));
    ExpectExactly("FloorDivide", {as(1), as(0)}, as(0));
    ExpectExactly("DivMod", {lowest, as(-1), 1}, lowest);
    ExpectExactly("DivMod", {as(-7), as(2), 1}, as(-3));
    ExpectExactly("DivMod", {as(1), as(0), 1}, as(0));
  }
}

TEST(DivMod, InModeZeroIsDiv) {
  const auto int64 = [](int64_t value) { return Item{ACL_INT64, {value}}; };
  ExpectExactly("DivMod", {int64(-7), int64(2), 0}, Float(-3.5));
  ExpectExactly("DivMod", {int64(-5), int64(0), 0}, int64(INT64_MIN));
  ExpectExactly("DivMods", {int64(4052555153018976267), Scalar{3, ACL_INT64}, 0},
                int64(1350851717672992089));
  ExpectExactly("DivMod", {Item{ACL_BOOL, {1}}, Item{ACL_BOOL, {0}}, 0}, Float(kInf));
}

TEST(DivMod, TruncatesTheExactQuotient) {
  ExpectExactly("DivMod", {Double(-1), Double(0.1), 1}, Double(-9));
  ExpectExactly("DivMod", {Float(-1), Float(kInf), 1}, Float(-0.0));
  ExpectExactly("DivMod", {Float(-kInf), Float(2), 1}, Float(-kInf));
}

TEST(DivMod, RefusesOtherModesAndWhatCannotBeRounded) {
  const Tensor x(ACL_FLOAT, {2});
  const Tensor z(ACL_COMPLEX64, {2});
  const Tensor flags(ACL_BOOL, {2});
  ExpectRefusal("DivMod", {x, x, 3, x},
                "`mode` must be 0 (none), 1 (trunc) or 2 (floor), but is 3");
  ExpectRefusal("InplaceDivMods", {x, kOne, -1}, "but is -1");
  for (const int mode : {1, 2}) {
    ExpectRefusal("DivMod", {x, z, mode, z}, "but has COMPLEX64");
    ExpectRefusal("DivMod", {flags, flags, mode, x}, "`self` and `other` must not promote to BOOL");
  }
}

}  // namespace
}  // namespace foothill::testing
