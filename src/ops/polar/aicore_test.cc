// Polar's tiling, and its kernel by itself.
#include <gmock/gmock.h>

#include "ops/polar/op_kernel/polar.h"
#include "support/expect.h"
#include "support/planned.h"

namespace foothill::testing {
namespace {

using ops::PolarTiling;

Planned Plan(const Shape& length, const Shape& angle) {
  return {"Polar", ACL_FLOAT, {length, angle}};
}

Tensor Uniform(const Shape& shape, double reach, uint64_t seed) {
  Random random(seed);
  Tensor tensor(ACL_FLOAT, shape);
  std::generate_n(tensor.data<float>(), Count(shape),
                  [&] { return static_cast<float>(random.Uniform(-reach, reach)); });
  return tensor;
}

TEST(PolarTiling, InfersTheBroadcastShapeAndTheComplexType) {
  const Planned planned = Plan({3, 1, 4}, {2, 4});
  EXPECT_EQ(planned.out_shape(), (Shape{3, 2, 4}));
  EXPECT_EQ(planned.out_dtype(), ACL_COMPLEX64);
  EXPECT_FALSE(Plan({3, 1, 4}, {2, 5}).ok());
  EXPECT_FALSE(Planned("Polar", ACL_DOUBLE, {{4}}).ok());
  EXPECT_THAT(aclGetRecentErrMsg(),
              ::testing::HasSubstr("`input` must have dtype DT_FLOAT, but has DT_DOUBLE"));
}

TEST(PolarTiling, GivesACore2048ElementsAndKeepsTheCountEven) {
  for (const auto& [total, cores] : {std::pair{1, 1},
                                     {4095, 1},
                                     {4096, 2},
                                     {3 * 2048, 2},
                                     {4 * 2048, 4},
                                     {47 * 2048, 46},
                                     {1 << 24, 48}}) {
    EXPECT_EQ(Plan({total}, {total}).tiling.blocks, cores) << total;
  }
}

TEST(PolarTiling, ChoosesThePath) {
  EXPECT_EQ(Plan({50, 64}, {50, 64}).tiling.key, ops::kSameShapes);
  EXPECT_EQ(Plan({50, 64}, {1, 64}).tiling.key, ops::kInnerBroadcast);
  EXPECT_EQ(Plan({50, 4, 6}, {4, 6}).tiling.key, ops::kInnerBroadcast);
  EXPECT_EQ(Plan({50, 60}, {60}).tiling.key, ops::kGathered);      // Not whole blocks.
  EXPECT_EQ(Plan({50, 2056}, {2056}).tiling.key, ops::kGathered);  // More than a tile.
  EXPECT_EQ(Plan({50, 1}, {64}).tiling.key, ops::kGathered);
  EXPECT_EQ(Plan({64, 50}, {64, 1}).tiling.key, ops::kGathered);
  EXPECT_FALSE(Plan({50, 8193}, {8193}).ok());  // The API layer expands it.
}

TEST(PolarTiling, SplitsOnWholePeriods) {
  const opkit::Split split = Plan({5000, 24}, {24}).As<PolarTiling>().split;
  for (const int64_t size : {split.tile, split.big.elements, split.small.elements})
    EXPECT_EQ(size % 24, 0);
}

TEST(PolarKernel, IsAccurateOnEveryPathAndStaysWithinItsBuffer) {
  const std::pair<Shape, Shape> cases[] = {{{100003}, {100003}},
                                           {{301, 512}, {512}},
                                           {{4099, 24}, {24}},
                                           {{301, 511}, {511}},
                                           {{511}, {301, 511}},
                                           {{}, {70001}},
                                           {{70001}, {1}},
                                           {{8192, 1}, {1, 37}},
                                           {{17, 1, 481}, {1, 17, 481}},
                                           {{5, 1, 3, 1, 7, 1, 3, 1}, {4, 1, 5, 1, 2, 1, 9}},
                                           {{3, 1}, {3, 90001}}};
  for (const auto& [length_shape, angle_shape] : cases) {
    const Tensor length = Uniform(length_shape, 100, 1);
    const Tensor angle = Uniform(angle_shape, 1e4, 2);
    Planned planned = Plan(length_shape, angle_shape);
    const Tensor out(ACL_COMPLEX64, planned.out_shape());
    SCOPED_TRACE(Describe("Polar", {length, angle}));
    EXPECT_LE(planned.Run({length, angle}, out).ubBytes, 120 << 10);
    const Shape lengths = length.Offsets(out.shape());
    const Shape angles = angle.Offsets(out.shape());
    for (size_t i = 0; i < lengths.size(); ++i) {
      const double r = length.data<float>()[lengths[i]];
      const double theta = angle.data<float>()[angles[i]];
      ASSERT_NEAR(out.data<float>()[2 * i], r * std::cos(theta), 1e-4) << i;
      ASSERT_NEAR(out.data<float>()[2 * i + 1], r * std::sin(theta), 1e-4) << i;
    }
    EXPECT_TRUE(out.GuardsIntact());
  }
}

TEST(PolarKernel, GathersBeyondTheIndicesThatAFloatHolds) {
  const int64_t columns = (1 << 24) + 9;
  const Tensor length = Tensor::Of(ACL_FLOAT, {2, 1}, {3, 5});
  const Tensor angle = Tensor::Of(ACL_FLOAT, {}, {0}).View({2, columns}, {0, 0});
  const Tensor out(ACL_COMPLEX64, {2, columns});
  const ScopedEngine engine("aicore");
  EXPECT_EQ(Invoke("Polar", {length, angle, out}).launches, 1);
  const float* parts = out.data<float>();
  EXPECT_EQ(std::count(parts, parts + 2 * columns, 3.0F), columns);
  EXPECT_EQ(std::count(parts + 2 * columns, parts + 4 * columns, 5.0F), columns);
}

}  // namespace
}  // namespace foothill::testing
