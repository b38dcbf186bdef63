#include <utility>

#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Tenths give quotients next to a whole number. Those of large values by small ones pass the
/// last whole number that the dtype can count to.
Value RestOperand(Random& random, aclDataType own, aclDataType dtype) {
  const int digits = Info(dtype).digits;
  return random.Pick<Value>({random.AnyValue(own), random.AnyValue(own), random.Between(-3, 3),
                             static_cast<double>(random.Between(-99, 99)) / 10,
                             random.Scaled(random.Uniform(-1, 1), digits - 2, digits + 9)});
}

template <bool kFloors>
std::vector<Expected> Rest(const Point& point) {
  const Exact& a = point.inputs[0].re;
  const Exact& b = point.inputs[1].re;
  if (Info(point.dtype).is_integral() && b == 0) return {{0}};
  const Exact rest = fmod(a, b);
  if (!kFloors) return {{rest}};
  return {{copysign(rest * b < 0 ? rest + b : rest, b)}};
}

const bool kFmod = AddCase({.op = "FmodTensor",
                            .dtypes = RealDTypes(),
                            .reference = Rest<false>,
                            .keeps_integers = true,
                            .value = RestOperand,
                            .skips = IsOfBools});

const bool kRemainder = AddCase({.op = "RemainderTensorTensor",
                                 .dtypes = RealDTypes(),
                                 .reference = Rest<true>,
                                 .keeps_integers = true,
                                 .value = RestOperand,
                                 .skips = IsOfBools});

std::vector<Expected> Euclid(const Point& point) {
  Exact a = abs(point.inputs[0].re);
  Exact b = abs(point.inputs[1].re);
  while (b > 0) a = std::exchange(b, fmod(a, b));
  return {{a}};
}

/// Products of small factors have large divisors in common.
Value Composite(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (random.OneIn(2)) return random.AnyValue(own);
  int64_t product = 1;
  for (int i = 0; i < 2 * Info(own).size; ++i) product *= random.Between(1, 11);
  return random.OneIn(2) ? product : -product;
}

const bool kGcd = AddCase({.op = "Gcd",
                           .dtypes = DTypesOf(Family::kBool, Family::kInteger),
                           .reference = Euclid,
                           .keeps_integers = true,
                           .value = Composite,
                           .skips = IsOfBools});

TEST(Remainder, DoesNotWrapASingleValue) {
  ExpectExactly("RemainderTensorScalar", {Item{ACL_UINT8, {200}}, Scalar{256, ACL_INT32}},
                {ACL_UINT8, {200}});
  ExpectExactly("FmodTensor", {Item{ACL_UINT8, {200}}, Tensor::Of(ACL_INT64, {}, {300})},
                {ACL_UINT8, {200}});
  ExpectExactly("RemainderScalarTensor", {Scalar{300, ACL_INT64}, Item{ACL_UINT8, {7}}},
                {ACL_UINT8, {6}});
}

TEST(Remainder, HasTheSignOfTheDivisorAndFmodThatOfTheDividend) {
  // Dividend, divisor, fmod, remainder.
  constexpr double kRows[][4] = {
      {-6, 3, -0.0, 0},   {6, -3, 0, -0.0},      {-7, 2, -1, 1},        {7, -2, 1, -1},
      {-0.0, 3, -0.0, 0}, {1, kInf, 1, 1},       {-1, kInf, -1, kInf},  {0, -kInf, 0, -0.0},
      {1, 0, kNan, kNan}, {kInf, 2, kNan, kNan}, {1, kNan, kNan, kNan}, {kInf, kInf, kNan, kNan}};
  for (const auto as : {Float, Double, Half}) {
    for (const auto& [a, b, truncated, floored] : kRows) {
      ExpectExactly("FmodTensor", {as(a), as(b)}, as(truncated));
      ExpectExactly("RemainderTensorTensor", {as(a), as(b)}, as(floored));
    }
  }
}

TEST(Remainder, IsExactWhereTheQuotientOverflows) {
  for (const char* op : {"FmodTensor", "RemainderTensorTensor"}) {
    ExpectExactly(op, {Float(1e30), Float(1e-30)}, Float(8.166816e-31));
    // An even power of two is 1 modulo 3, and an odd one is 2.
    ExpectExactly(op, {Float(0x1p127), Float(0x3p-149)}, Float(0x1p-149));
    ExpectExactly(op, {Double(0x1p1023), Double(0x3p-1074)}, Double(0x2p-1074));
  }
}

TEST(Remainder, OfIntegersNeverTraps) {
  for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}) {
    const auto as = [&](const Value& value) { return Item{dtype, {value}}; };
    for (const char* op : {"FmodTensor", "RemainderTensorTensor"}) {
      ExpectExactly(op, {as(-std::ldexp(1, 8 * Info(dtype).size - 1)), as(-1)}, as(0));
      ExpectExactly(op, {as(1), as(0)}, as(0));
    }
    ExpectExactly("FmodTensor", {as(-7), as(2)}, as(-1));
    ExpectExactly("RemainderTensorTensor", {as(-7), as(2)}, as(1));
  }
}

TEST(Remainder, RefusesBools) {
  const Tensor x(ACL_BOOL, {2});
  for (const char* op : {"FmodTensor", "RemainderTensorTensor", "Gcd"}) {
    ExpectRefusal(op, {x, x, x}, "`self` and `other` must not promote to BOOL");
  }
}

TEST(Gcd, IsOfMagnitudes) {
  const auto int8 = [](int value) { return Item{ACL_INT8, {value}}; };
  ExpectExactly("Gcd", {int8(-12), int8(-18)}, int8(6));
  ExpectExactly("Gcd", {int8(0), int8(0)}, int8(0));
  ExpectExactly("Gcd", {int8(-128), int8(0)}, int8(-128));
  ExpectExactly("Gcd", {Item{ACL_UINT64, {UINT64_MAX}}, Item{ACL_UINT64, {UINT64_MAX / 3 * 2}}},
                {ACL_UINT64, {UINT64_MAX / 3}});
}

TEST(Gcd, RefusesIntegersThatMeetInDouble) {
  const Tensor x(ACL_INT8, {2});
  ExpectRefusal(
      "Gcd", {Tensor(ACL_UINT64, {2}), x, x},
      "`self` and `other` must promote to an integer dtype, but none holds UINT64 and INT8");
}

}  // namespace
}  // namespace foothill::testing
