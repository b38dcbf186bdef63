#include "support/expect.h"

namespace foothill::testing {
namespace {

const Scalar kOne{1};

/// The bounds of complex results bar overflow and underflow of a product.
Value Operand(Random& random, aclDataType own, aclDataType dtype) {
  return Info(dtype).is_complex() ? random.ModerateValue(own) : random.AnyValue(own);
}

/// Complex division has no such condition.
Value ScaledOperand(Random& random, aclDataType own, aclDataType dtype) {
  Value value = Operand(random, own, dtype);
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
                           .value = Operand,
                           .scalar = Alpha,
                           .kernel_dtypes = KernelNumbers()});

const bool kSub = AddCase({
    .op = "Sub",
    .dtypes = AllDTypes(),
    .reference = ScaledSum<-1>,
    .value = Operand,
    .scalar = Alpha,
    .skips = [](Family highest, aclDataType /*out*/) { return highest == Family::kBool; },
    .kernel_dtypes = KernelNumbers(),
});

const bool kMul = AddCase({.op = "Mul",
                           .dtypes = AllDTypes(),
                           .reference = Product,
                           .value = Operand,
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

}  // namespace
}  // namespace foothill::testing
