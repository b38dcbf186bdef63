#include "support/expect.h"

namespace foothill::testing {
namespace {

/// The bounds of complex results bar overflow and underflow of a product.
Value LinearOperand(Random& random, aclDataType own, aclDataType dtype) {
  return Info(dtype).is_complex() ? random.ModerateValue(own) : random.AnyValue(own);
}

/// A value that promotes nothing.
Scalar Factor(Random& random, aclDataType dtype) {
  if (random.OneIn(3)) return {1, random.Pick(AllDTypes())};
  if (Info(dtype).is_integral()) return {random.Between(-300, 300), ACL_FLOAT};
  return {LinearOperand(random, dtype, dtype), dtype};
}

/// As a real number if that is what both are, so that an infinity stays one.
Value Times(const Value& a, const Value& b) {
  return a.im == 0 && b.im == 0 ? Value(a.re * b.re) : a * b;
}

std::vector<Expected> Sum(const Value& x, const Value& term) {
  return {{x + term, abs(x) + abs(term)}};
}

std::vector<Expected> Reversed(const Point& point) {
  const Value& self = point.inputs[0];
  const Value& other = point.inputs[1];
  const Value& alpha = point.attributes[0];
  if (alpha.im == 0) return {{{other.re - alpha.re * self.re, other.im - alpha.re * self.im}}};
  return Sum(other, Value(-1) * alpha * self);
}

std::vector<Expected> WithProduct(const Point& point) {
  return Sum(point.inputs[0], Times(point.attributes[0], Times(point.inputs[1], point.inputs[2])));
}

std::vector<Expected> WithQuotient(const Point& point) {
  const Value& b = point.inputs[2];
  const Exact norm = b.re * b.re + b.im * b.im;
  const Value inverse = b.im == 0 ? Value(1 / b.re) : Value(b.re / norm, -b.im / norm);
  return Sum(point.inputs[0], Times(point.attributes[0], Times(point.inputs[1], inverse)));
}

Value NonzeroIfComplex(Random& random, aclDataType own, aclDataType dtype) {
  const Value value = LinearOperand(random, own, dtype);
  return Info(dtype).is_complex() && value.re == 0 ? 1 : value;
}

std::vector<Expected> Interpolated(const Point& point) {
  const Value& weight = point.inputs[2];
  const Value span = point.inputs[1] - point.inputs[0];
  if (span.re.is_finite() || weight.re < 0.5 || weight.re > 2)
    return Sum(point.inputs[0], Times(weight, span));
  return Sum(point.inputs[1], Times(weight - 1, span));  // Which end is infinite then matters.
}

bool AllBool(Family highest, aclDataType /*out*/) { return highest == Family::kBool; }

const bool kRsub = AddCase({
    .op = "Rsub",
    .dtypes = AllDTypes(),
    .reference = Reversed,
    .value = LinearOperand,
    .scalar = Factor,
    .skips = AllBool,
});

const bool kAddcmul = AddCase({.op = "Addcmul",
                               .dtypes = AllDTypes(),
                               .reference = WithProduct,
                               .value = LinearOperand,
                               .scalar = Factor,
                               .skips = AllBool});

const bool kAddcdiv = AddCase({.op = "Addcdiv",
                               .dtypes = AllDTypes(),
                               .promotes = Promotes::kToFloat,
                               .reference = WithQuotient,
                               .value = NonzeroIfComplex,
                               .scalar = Factor});

const bool kLerp = AddCase({.op = "Lerp",
                            .dtypes = DTypesOf(Family::kFloat, Family::kComplex),
                            .reference = Interpolated,
                            .value = LinearOperand});

TEST(Rsub, ScalesSelfAndRefusesBools) {
  ExpectExactly("Rsubs", {Float(3), Scalar{10}, Scalar{2}}, Float(4));
  ExpectExactly("Rsubs", {Item{ACL_BOOL, {1}}, Scalar{1, ACL_INT64}, Scalar{1}}, {ACL_INT64, {0}});
  const Tensor x(ACL_BOOL, {2});
  ExpectRefusal("Rsub", {x, x, Scalar{1}, x}, "`self` and `other` must not promote to BOOL");
}

TEST(Addcmul, RoundsOnceIfValueIsOne) {
  ExpectExactly("Addcmul", {Float(-0x1p24), Float(4097), Float(4097), Scalar{1}}, Float(8193));
}

TEST(Addcmul, RefusesThreeBools) {
  const Tensor x(ACL_BOOL, {2});
  ExpectRefusal("Addcmul", {x, x, x, Scalar{1}, x},
                "`self`, `tensor1` and `tensor2` must not all have dtype BOOL");
}

TEST(Addcmul, PromotesByTheValueOfValue) {
  const Item three{ACL_INT64, {3}};
  const Item big{ACL_INT64, {(1LL << 60) + 1}};
  ExpectExactly("Addcmul", {big, three, three, Scalar{2.0}}, {ACL_INT64, {(1LL << 60) + 19}});
  ExpectExactly("Addcmul", {three, three, three, Scalar{0.5}}, Float(7.5));
}

TEST(Addcmul, LeavesTheRangeOnlyIfTheResultDoes) {
  ExpectExactly("Addcmul", {Float(0), Float(0x1p100), Float(0x1p-120), Scalar{0x1p100}},
                Float(0x1p80));
  ExpectExactly("Addcmul", {Float(0), Float(0x1p-100), Float(0x1p120), Scalar{0x1p-100}},
                Float(0x1p-80));
  ExpectExactly("Addcdiv", {Float(0), Float(0x1p100), Float(0x1p-120), Scalar{0x1p-100}},
                Float(0x1p120));
  ExpectExactly("Addcdiv", {Double(-0x1p1023), Double(0x1p1023), Double(0.5), Scalar{1}},
                Double(0x1p1023));
}

TEST(Lerp, IsExactAtBothEnds) {
  for (const auto as : {Float, Double}) {
    ExpectExactly("Lerps", {as(1e20), as(0.1), Scalar{1}}, as(0.1));
    ExpectExactly("Lerps", {as(0.1), as(1e20), Scalar{0}}, as(0.1));
  }
  ExpectExactly("Lerps", {Complex64(1e20, 1), Complex64(0.1, 3), Scalar{1}}, Complex64(0.1, 3));
}

TEST(Lerp, SpansTheWholeRange) {
  ExpectExactly("Lerp", {Float(3e38), Float(-3e38), Float(0.5)}, Float(0));
  ExpectExactly("Lerp", {Double(-1.5e308), Double(1.5e308), Double(1)}, Double(1.5e308));
}

}  // namespace
}  // namespace foothill::testing
