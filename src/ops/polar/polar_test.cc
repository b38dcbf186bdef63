#include <cstring>

#include "support/expect.h"

namespace foothill::testing {
namespace {

std::vector<Expected> Polar(const Point& point) {
  const Exact& length = point.inputs[0].re;
  const Exact& angle = point.inputs[1].re;
  return {{{length * cos(angle), length * sin(angle)}}};
}

const bool kPolar = AddCase({.op = "Polar",
                             .dtypes = {ACL_FLOAT, ACL_DOUBLE},
                             .promotes = Promotes::kNever,
                             .reference = Polar,
                             .result = ComplexResult,
                             .converts_result = false,
                             .value = HardAngle,
                             .kernel_dtypes = {ACL_FLOAT}});

TEST(Polar, GivesTheFourAxes) {
  const auto small = static_cast<float>(std::cos(static_cast<double>(1.5707964F)));
  ExpectExactly("Polar", {Float(1), Float(0)}, Complex64(1, 0));
  ExpectClose("Polar", {Float(1), Float(M_PI_2)}, Complex64(small, 1));
  ExpectClose("Polar", {Float(1), Float(-M_PI_2)}, Complex64(small, -1));
}

TEST(Polar, ReducesAnyFiniteAngle) {
  ExpectClose("Polar", {Float(2), Float(1e10)}, Complex64(1.7462393, -0.97501206));
}

TEST(Polar, IsAccurateInEachPart) {
  ExpectClose("Polar", {Float(1), Float(3.1415927)}, Complex64(-1, -8.742278e-8));
}

TEST(Polar, IsJustTwoProducts) {
  ExpectExactly("Polar", {Float(-2), Float(0)}, Complex64(-2, -0.0));
  ExpectExactly("Polar", {Float(1), Float(kInf)}, Complex64(kNan, kNan));
  ExpectExactly("Polar", {Float(kInf), Float(0)}, Complex64(kInf, kNan));
}

TEST(Polar, BroadcastsBothWays) {
  const Tensor out(ACL_COMPLEX64, {2, 3});
  Invoke("Polar", {Tensor::Of(ACL_FLOAT, {2, 1}, {1, 2}),
                   Tensor::Of(ACL_FLOAT, {3}, {0, 1e-10, -1e-9}), out});
  ExpectValues(out, {{1, 0}, {1, 1e-10}, {1, -1e-9}, {2, 0}, {2, 2e-10}, {2, -2e-9}});
}

TEST(Polar, SharesMoreAnglesThanOneBatchHolds) {
  Random random(5);
  const Shape shape = {3, 2, 40001};
  const Tensor length(ACL_FLOAT, shape);
  const Tensor angle(ACL_FLOAT, {3, 1, 40001});
  const Tensor expanded(ACL_FLOAT, shape);
  for (int i = 0; i < 3 * 40001; ++i)
    angle.data<float>()[i] = static_cast<float>(random.Uniform(-9, 9));
  int64_t next = 0;
  for (const int64_t offset : angle.Offsets(shape)) {
    length.data<float>()[next] = static_cast<float>(next);
    expanded.data<float>()[next++] = angle.data<float>()[offset];
  }
  const Tensor shared(ACL_COMPLEX64, shape);
  const Tensor fused(ACL_COMPLEX64, shape);
  Invoke("Polar", {length, angle, shared});
  Invoke("Polar", {length, expanded, fused});
  EXPECT_EQ(std::memcmp(shared.at(), fused.at(), 8 * Count(shape)), 0);
}

TEST(Polar, RefusesMixedDTypes) {
  const Tensor floats(ACL_FLOAT, {2});
  ExpectRefusal("Polar", {floats, Tensor(ACL_DOUBLE, {}), Tensor(ACL_COMPLEX64, {2})},
                "`angle` must have the dtype of `input`, FLOAT, but has DOUBLE");
  ExpectRefusal("Polar", {floats, floats, Tensor(ACL_COMPLEX128, {2})},
                "`out` must have dtype COMPLEX64, since `input` has FLOAT, but has COMPLEX128");
  ExpectRefusal("Polar", {Tensor(ACL_FLOAT16, {2}), floats, Tensor(ACL_COMPLEX64, {2})},
                "`input` must have dtype FLOAT or DOUBLE, but has FLOAT16");
}

TEST(Polar, RefusesShapesThatDoNotFit) {
  const Tensor input(ACL_FLOAT, {3, 1, 4});
  ExpectRefusal("Polar", {input, Tensor(ACL_FLOAT, {2, 5}), Tensor(ACL_COMPLEX64, {3, 2, 4})},
                "`input` of shape [3, 1, 4] and `angle` of shape [2, 5] must broadcast");
  ExpectRefusal("Polar", {input, Tensor(ACL_FLOAT, {2, 4}), Tensor(ACL_COMPLEX64, {3, 1, 4})},
                "`out` must have shape [3, 2, 4]");
}

}  // namespace
}  // namespace foothill::testing
