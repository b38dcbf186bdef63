#include "support/expect.h"

namespace foothill::testing {
namespace {

using Bits = uint64_t (*)(uint64_t, uint64_t);

/// Adds the logical and the bitwise operator with the truth table of `bits`.
bool AddPair(const std::string& name, Bits bits) {
  const auto reference = [bits](const Point& point) -> std::vector<Expected> {
    const uint64_t result =
        bits(point.inputs.front().re.LowBits(), point.inputs.back().re.LowBits());
    return {{point.dtype == ACL_BOOL ? result & 1 : result}};
  };
  const auto of_truths = [bits](const Point& point) -> std::vector<Expected> {
    const auto truth = [](const Value& x) { return x.re == 0 && x.im == 0 ? 0 : 1; };
    return {{bits(truth(point.inputs.front()), truth(point.inputs.back())) & 1}};
  };
  const auto often_zero = [](Random& random, aclDataType own, aclDataType /*dtype*/) {
    return random.OneIn(3) ? Value(-0.0) : random.AnyValue(own);
  };
  return AddCase({.op = "Logical" + name,
                  .dtypes = AllDTypes(),
                  .promotes = Promotes::kToBool,
                  .reference = of_truths,
                  .result = BoolResult,
                  .value = often_zero}) &&
         AddCase({.op = "Bitwise" + name + (name == "Not" ? "" : "Tensor"),
                  .dtypes = DTypesOf(Family::kBool, Family::kInteger),
                  .reference = reference});
}

const bool kAnd = AddPair("And", [](uint64_t a, uint64_t b) { return a & b; });
const bool kOr = AddPair("Or", [](uint64_t a, uint64_t b) { return a | b; });
const bool kXor = AddPair("Xor", [](uint64_t a, uint64_t b) { return a ^ b; });
const bool kNot = AddPair("Not", [](uint64_t a, uint64_t /*same*/) { return ~a; });

/// A shift is a product with a power of two, rounded down.
bool AddShift(const char* op, int direction) {
  const auto reference = [direction](const Point& point) -> std::vector<Expected> {
    const Exact x = Converted(point.inputs[0], ACL_INT64, point.dtype).re;
    const Exact& count = point.inputs[1].re;
    const int places = count < 0 || count > 64 ? 64 : static_cast<int>(count.ToDouble());
    return {{floor(ldexp(x, direction * places))}};
  };
  const auto often_small = [](Random& random, aclDataType own, aclDataType dtype) {
    if (random.OneIn(2)) return random.AnyValue(own);
    const int64_t count = random.Between(-1, 8 * Info(dtype).size + 1);
    return Value(count + random.Pick<int64_t>({0, 0, 0, 256, 1LL << 32}));
  };
  return AddCase(
      {.op = op,
       .dtypes = DTypesOf(Family::kBool, Family::kInteger),
       .reference = reference,
       .keeps_integers = true,
       .value = often_small,
       .skips = [](Family highest, aclDataType /*out*/) { return highest == Family::kBool; }});
}

const bool kShifts = AddShift("LeftShift", 1) && AddShift("RightShift", -1);

Item Int32(int32_t value) { return {ACL_INT32, {value}}; }

TEST(Logical, JudgesEachInputInItsOwnDType) {
  const Item yes{ACL_BOOL, {1}};
  ExpectExactly("LogicalAnd", {Item{ACL_UINT8, {1}}, Tensor::Of(ACL_INT32, {}, {256})}, yes);
  ExpectExactly("LogicalAnd", {Half(kNan), Tensor::Of(ACL_DOUBLE, {}, {1e-300})}, yes);
  ExpectExactly("LogicalNot", {Complex64(0, 1)}, {ACL_BOOL, {0}});
}

TEST(Bitwise, TakesAnyByteButZeroOfABoolAsTrue) {
  const Tensor bytes = Tensor::Of(ACL_UINT8, {3}, {2, 128, 0});
  const Tensor out(ACL_UINT8, {3});
  Invoke("BitwiseAndScalar", {bytes.Reinterpreted(ACL_BOOL, {3}), Scalar{1, ACL_BOOL}, out});
  ExpectValues(out, {1, 1, 0});
  Invoke("BitwiseNot", {bytes.Reinterpreted(ACL_BOOL, {3}), out});
  ExpectValues(out, {0, 0, 1});
}

TEST(Bitwise, RefusesWhatPromotesToAFloat) {
  const Tensor x(ACL_INT64, {2});
  ExpectRefusal("BitwiseOrScalar", {x, Scalar{1.5}, x},
                "`other` must have an integer dtype, but is 1.5");
  for (const char* op : {"BitwiseXorTensor", "LeftShift"}) {
    ExpectRefusal(
        op, {x, Tensor(ACL_UINT64, {2}), x},
        "`self` and `other` must promote to an integer dtype, but none holds INT64 and UINT64");
  }
}

TEST(Shift, RefusesTwoBools) {
  const Tensor x(ACL_BOOL, {2});
  ExpectRefusal("RightShift", {x, x, x}, "`self` and `other` must not promote to BOOL");
}

TEST(Shift, DoesNotMaskItsCount) {
  ExpectExactly("LeftShift", {Int32(1), Int32(32)}, Int32(0));
  ExpectExactly("LeftShift", {Int32(1), Int32(-1)}, Int32(0));
  ExpectExactly("LeftShift", {Int32(3), Int32(31)}, Int32(INT32_MIN));
  ExpectExactly("RightShift", {Int32(-8), Int32(40)}, Int32(-1));
  ExpectExactly("RightShift", {Item{ACL_UINT8, {255}}, Item{ACL_UINT8, {8}}}, Int32(0));
}

TEST(Shift, DoesNotWrapACountOfAWiderDType) {
  const Item x{ACL_INT8, {-65}};
  ExpectExactly("LeftShifts", {x, Scalar{257, ACL_INT64}}, Int32(0));
  ExpectExactly("LeftShift", {x, Tensor::Of(ACL_INT64, {}, {257})}, Int32(0));
  ExpectExactly("LeftShift", {x, Tensor::Of(ACL_INT64, {}, {1})}, Int32(126));
  ExpectExactly("RightShift", {x, Tensor::Of(ACL_INT64, {}, {257})}, Int32(-1));
}

}  // namespace
}  // namespace foothill::testing
