// Cross's tiling, and its kernel by itself.
#include <set>

#include "ops/cross/op_kernel/cross.h"
#include "support/expect.h"
#include "support/planned.h"

namespace foothill::testing {
namespace {

Planned Plan(aclDataType dtype, const Shape& shape, int64_t dim) {
  return {"LinalgCross", dtype, {shape}, {model::Attribute::Int(dim)}};
}

TEST(CrossTiling, SeesOuterAndInnerAxes) {
  const auto tiling = Plan(ACL_FLOAT, {2, 5, 3, 4, 7}, -3).As<ops::CrossTiling>();
  EXPECT_EQ(tiling.outer, 10);
  EXPECT_EQ(tiling.inner, 28);
  EXPECT_FALSE(Plan(ACL_FLOAT, {3, 4}, 1).ok());
  EXPECT_FALSE(Plan(ACL_FLOAT, {3, 4}, 2).ok());
}

TEST(CrossTiling, HasAKeyForEachDTypeAndLongerTilesForNarrowOnes) {
  std::set<uint64_t> keys;
  for (const aclDataType dtype : KernelNumbers()) keys.insert(Plan(dtype, {8, 3}, 1).tiling.key);
  EXPECT_EQ(keys.size(), 7);
  EXPECT_GT(Plan(ACL_INT8, {1 << 20, 3}, 1).As<ops::CrossTiling>().plane,
            Plan(ACL_FLOAT, {1 << 20, 3}, 1).As<ops::CrossTiling>().plane);
}

void ExpectRows(aclDataType dtype, int64_t outer, int64_t inner) {
  const Shape shape = {outer, 3, inner};
  const std::vector<Value> first = {1, 4, 2, 7, 3, 0, 5};
  const std::vector<Value> second = {6, 1, 3, 2, 9, 4, 8, 0, 5, 7, 2};
  const Tensor out(dtype, shape);
  SCOPED_TRACE(out.Describe());
  Plan(dtype, shape, 1)
      .Run({Tensor::Of(dtype, shape, first), Tensor::Of(dtype, shape, second)}, out);
  const std::vector<Value> results = out.Values();
  for (int64_t i = 0; i < Count(shape); ++i) {
    const int64_t component = i / inner % 3;
    const auto at = [&](const std::vector<Value>& cycle, int step) {
      return cycle[(i + ((component + step) % 3 - component) * inner) % cycle.size()].re.ToDouble();
    };
    ASSERT_EQ(results[i].re.ToDouble(), at(first, 1) * at(second, 2) - at(first, 2) * at(second, 1))
        << i;
  }
  EXPECT_TRUE(out.GuardsIntact());
}

TEST(CrossKernel, TakesRowsAroundEveryBlockAndTile) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_INT8}) {
    const int64_t block = 32 / Info(dtype).size;
    const int64_t plane = Plan(dtype, {3, 1 << 20}, 0).As<ops::CrossTiling>().plane;
    for (const int64_t edge : {block, plane / 2, plane, 2 * plane}) {
      for (const int64_t inner : {edge - 1, edge, edge + 1}) ExpectRows(dtype, 3, inner);
    }
    ExpectRows(dtype, 48 * plane / block + 1, 2);
    ExpectRows(dtype, 49, plane + 1);
  }
}

}  // namespace
}  // namespace foothill::testing
