#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(Cumsum, DoesNotStickAtTheEndOfAFloatsPrecision) {
  for (const auto& [dtype, edge] : {std::pair(ACL_BF16, 256), std::pair(ACL_FLOAT, 1 << 24)}) {
    const Tensor out(dtype, {3});
    Invoke("Cumsum", {Tensor::Of(dtype, {3}, {edge, 1, 1}), 0, dtype, out});
    ExpectValues(out, {edge, edge, edge + 2});
  }
}

TEST(Cumsum, KeepsWithinItsBuffersAtEveryShortLength) {
  OnEveryTarget([] {
    for (int64_t length = 1; length <= 130; ++length) {
      for (const int64_t axis : {0, 1}) {
        const Shape shape = axis == 0 ? Shape{3, length} : Shape{1, length};
        const Tensor out(ACL_FLOAT, shape);
        Invoke("Cumsum", {Tensor::Of(ACL_FLOAT, shape, {1}), axis, ACL_FLOAT, out});
        ASSERT_EQ(out.data<float>()[Count(shape) - 1], shape[axis]);
        ASSERT_TRUE(out.GuardsIntact());
      }
    }
  });
}

TEST(RunningTotals, ComeBackIntoRange) {
  OnEveryTarget([] {
    const Tensor out(ACL_DOUBLE, {5});
    const Tensor factors = Tensor::Of(ACL_DOUBLE, {5}, {0x1p700, 0x1p700, 0x1p-700, 0x1p-700, 0});
    Invoke("Cumprod", {factors, Scalar{0, ACL_INT64}, ACL_DOUBLE, out});
    ExpectValues(out, {0x1p700, kInf, 0x1p700, 1, 0});
    const Tensor terms = Tensor::Of(ACL_DOUBLE, {5}, {1e308, 1e308, -1e308, -1e308, 5e-324});
    Invoke("Cumsum", {terms, 0, ACL_DOUBLE, terms});
    ExpectValues(terms, {1e308, kInf, 1e308, 0, 5e-324});
  });
}

TEST(Cumprod, HasTheSameBitsEverywhere) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128}) {
    for (const Shape& shape : {Shape{20, 4000}, Shape{2500, 70}}) {
      const Tensor out(dtype, shape);
      ExpectSameBitsEverywhere(
          "Cumprod", {Random(5).Noise(dtype, shape), Scalar{0, ACL_INT64}, dtype, out}, out);
    }
  }
}

TEST(Cumsum, HasTheSameBitsEverywhere) {
  for (const Shape& shape : {Shape{300'001}, Shape{3, 100'000}, Shape{700, 300}}) {
    const Tensor x = Random(4).Noise(ACL_DOUBLE, shape);
    const Tensor out(ACL_DOUBLE, shape);
    for (const int axis : {0, -1})
      ExpectSameBitsEverywhere("Cumsum", {x, axis, ACL_DOUBLE, out}, out);
  }
}

}  // namespace
}  // namespace foothill::testing
