#include <cstring>

#include "support/expect.h"

namespace foothill::testing {
namespace {

aclDataType Target(const Point& point) {
  return static_cast<aclDataType>(point.attributes[0].re.LowBits());
}

const bool kCast = AddCase({
    .op = "Cast",
    .dtypes = AllDTypes(),
    .reference =
        [](const Point& point) {
          return std::vector<Expected>{{Converted(point.inputs[0], point.dtype, Target(point))}};
        },
    .result = Target,
});

const bool kCopy = AddCase({
    .op = "InplaceCopy",
    .dtypes = AllDTypes(),
    .reference = [](const Point& point) { return std::vector<Expected>{{point.inputs[0]}}; },
    .fills_out = true,
});

void ExpectCast(const Item& from, const Item& to) { ExpectExactly("Cast", {from, to.dtype}, to); }

TEST(Cast, ConvertsEveryPairOfDTypes) {
  Random random(1);
  for (const aclDataType from : AllDTypes()) {
    std::vector<Value> values(700);
    for (Value& value : values) value = random.AnyValue(from);
    const Tensor self = Tensor::Of(from, {700}, values);
    for (const aclDataType to : AllDTypes()) {
      SCOPED_TRACE(Info(from).name + std::string(" to ") + Info(to).name);
      std::vector<Value> expected = values;
      for (Value& value : expected) value = Converted(value, from, to);
      OnEveryTarget([&] {
        const Tensor out(to, {700});
        Invoke("Cast", {self, to, out});
        ExpectValues(out, expected);
      });
    }
  }
}

TEST(Cast, RoundsToHalfTypesOnce) {
  ExpectCast(Double(1 + 0x1p-11 + 0x1p-30), Half(1.0009765625));
  ExpectCast(Double(1 + 0x1p-8 + 0x1p-40), {ACL_BF16, {1.0078125}});
  ExpectCast({ACL_INT32, {(1 << 30) + (1 << 22) + 1}}, {ACL_BF16, {0x1.02p30}});
  ExpectCast({ACL_INT64, {-(1LL << 62) - (1LL << 54) - 1}}, {ACL_BF16, {-0x1.02p62}});
}

TEST(Cast, RoundsBeforeItOverflows) {
  ExpectCast(Float(65519), Half(65504));
  ExpectCast(Float(65520), Half(kInf));
}

TEST(Cast, RoundsToNearestEvenBFloat16) {
  ExpectCast(Float(1.01171875), {ACL_BF16, {1.015625}});
  ExpectCast(Float(1.00390625), {ACL_BF16, {1}});
}

TEST(Cast, KeepsEveryNanANan) {
  OnEveryTarget([] {
    for (const uint32_t bits : {0x7f800001U, 0x7fffffffU, 0xffffffffU}) {
      for (const int64_t length : {1, 67}) {
        const Tensor self =
            Tensor::Of(ACL_UINT32, {length}, {bits}).Reinterpreted(ACL_FLOAT, {length});
        for (const aclDataType to : {ACL_BF16, ACL_FLOAT16}) {
          const Tensor out(to, {length});
          Invoke("Cast", {self, to, out});
          ExpectValues(out, std::vector<Value>(length, kNan));
        }
      }
    }
  });
}

TEST(Cast, SaturatesFloatsAndWrapsIntegers) {
  ExpectCast(Float(3e9), {ACL_INT32, {INT32_MAX}});
  ExpectCast(Float(-kInf), {ACL_INT64, {INT64_MIN}});
  ExpectCast(Float(-1.9), {ACL_INT8, {-1}});
  ExpectCast(Float(-1.9), {ACL_UINT8, {0}});
  ExpectCast(Float(kNan), {ACL_INT32, {0}});
  ExpectCast({ACL_INT32, {300}}, {ACL_INT8, {44}});
}

TEST(Cast, TakesEveryByteButZeroAsTrue) {
  const Tensor out(ACL_FLOAT, {3});
  Invoke("Cast",
         {Tensor::Of(ACL_UINT8, {3}, {0, 2, 255}).Reinterpreted(ACL_BOOL, {3}), ACL_FLOAT, out});
  ExpectValues(out, {0, 1, 1});
}

TEST(Cast, RefusesATargetThatNoOperatorTakes) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("Cast", {x, ACL_STRING, x}, "`dtype` must be of a bool, integer, floating");
  ExpectRefusal("Cast", {x, ACL_STRING, x}, "but is STRING (13)");
}

TEST(InplaceCopy, ReversesATensorIntoItself) {
  const Tensor x = Tensor::Of(ACL_INT16, {4}, {1, 2, 3, 4});
  Invoke("InplaceCopy", {x, x.View({4}, {-1}, 3)});
  ExpectValues(x, {4, 3, 2, 1});
}

TEST(InplaceCopy, DoesNotGrowItsTarget) {
  ExpectRefusal("InplaceCopy", {Tensor(ACL_FLOAT, {3}), Tensor(ACL_FLOAT, {2, 3})},
                "`src` of shape [2, 3] must broadcast to `selfRef` of shape [3]");
}

}  // namespace
}  // namespace foothill::testing
