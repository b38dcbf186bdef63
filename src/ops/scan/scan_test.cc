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
