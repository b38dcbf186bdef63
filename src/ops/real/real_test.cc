#include <cstring>

#include "support/expect.h"

namespace foothill::testing {
namespace {

const bool kReal = AddCase({
    .op = "Real",
    .dtypes = AllDTypes(),
    .reference = [](const Point& point) { return std::vector<Expected>{{point.inputs[0].re}}; },
    .result = [](const Point& point) { return Info(point.dtype).part; },
    .converts_result = false,
    .kernel_dtypes = {ACL_FLOAT16, ACL_FLOAT, ACL_COMPLEX32, ACL_COMPLEX64},
});

TEST(Real, IgnoresTheImaginaryPart) {
  ExpectExactly("Real", {Complex64(1, kNan)}, Float(1));
  ExpectExactly("Real", {Complex64(-0.0, kInf)}, Float(-0.0));
}

TEST(Real, KeepsNanPayloads) {
  const uint64_t signalling[] = {0x7c01, 0xff800123, 0, 0x7ff0000000000abc};
  OnEveryTarget([&] {
    for (const aclDataType dtype : DTypesOf(Family::kFloat, Family::kComplex)) {
      const Tensor self(dtype, {67});
      const Tensor out(Info(dtype).part, {67});
      const int size = out.element_size();
      for (int i = 0; i < 67; ++i) std::memcpy(self.at(i), &signalling[size / 2 - 1], size);
      Invoke("Real", {self, out});
      for (int i = 0; i < 67; ++i) EXPECT_EQ(std::memcmp(out.at(i), self.at(i), size), 0);
    }
  });
}

TEST(Real, StridesCountComplexElements) {
  const Tensor z = Tensor::Of(ACL_COMPLEX64, {3}, {{1, 2}, {3, 4}, {5, 6}});
  const Tensor out(ACL_FLOAT, {2});
  Invoke("Real", {z.View({2}, {2}), out});
  ExpectValues(out, {1, 5});
}

TEST(Real, MayOverwriteItsInput) {
  const Tensor z = Tensor::Of(ACL_COMPLEX64, {3}, {{1, 2}, {3, 4}, {5, 6}});
  const Tensor out = z.Reinterpreted(ACL_FLOAT, {6}).View({3}, {1}, 2);
  Invoke("Real", {z, out});
  ExpectValues(out, {1, 3, 5});
}

TEST(Real, RefusesAnotherOutputDType) {
  ExpectRefusal("Real", {Tensor(ACL_COMPLEX64, {2}), Tensor(ACL_DOUBLE, {2})},
                "`out` must have dtype FLOAT, since `self` has COMPLEX64, but has DOUBLE");
}

TEST(Real, DoesNotBroadcast) {
  ExpectRefusal(
      "Real", {Tensor(ACL_COMPLEX64, {1}), Tensor(ACL_FLOAT, {2})},
      "`out` must have shape [1], which follows from `self` of shape [1], but has shape [2]");
}

}  // namespace
}  // namespace foothill::testing
