#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(Indices, OutOfRangeAreNamedBeforeAnythingIsWritten) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {2, 3}, {1});
  for (const int bad : {3, -1}) {
    const Tensor index = Tensor::Of(ACL_INT32, {2, 3}, {0, 1, 2, 0, bad, 0});
    const std::string message =
        "`index` must have values in [0, 3), but has " + std::to_string(bad) + " at [1, 1]";
    ExpectFailedRun("Gather", {x, 1, index, Tensor(ACL_FLOAT, {2, 3})}, message);
    ExpectFailedRun("ScatterAdd", {x, 1, index, x, Tensor(ACL_FLOAT, {2, 3})}, message);
    ExpectFailedRun("InplaceScatter", {Tensor(ACL_FLOAT, {2, 3}), 1, index, x, 0}, message);
  }
}

TEST(Indices, AreCheckedEvenIfThereIsNothingToWrite) {
  ExpectFailedRun(
      "InplacePut",
      {Tensor(ACL_FLOAT, {0}), Tensor::Of(ACL_INT64, {1}, {0}), Tensor(ACL_FLOAT, {1}), false},
      "`index` must have values in [0, 0), but has 0 at [0]");
  ExpectFailedRun(
      "RepeatInterleave",
      {Tensor(ACL_FLOAT, {2}), Tensor::Of(ACL_INT64, {2}, {1}), 0, Tensor(ACL_FLOAT, {0})},
      "`outputSize` must be 2, the total of `repeats`, but is 0");
}

TEST(Scatter, KeepsTheLastOfTheValuesForOnePlace) {
  const Tensor out(ACL_INT32, {2});
  Invoke("Scatter", {Tensor::Of(ACL_INT32, {2}, {9}), 0, Tensor::Of(ACL_INT64, {3}, {1}),
                     Tensor::Of(ACL_INT32, {3}, {1, 2, 3}), 0, out});
  ExpectValues(out, {9, 3});
}

TEST(ScatterAdd, HasTheSameBitsEverywhere) {
  Random random(6);
  const Shape shape = {400, 600};
  const Tensor index(ACL_INT64, shape);
  for (int64_t i = 0; i < Count(shape); ++i) index.data<int64_t>()[i] = random.Between(0, 9);
  const Tensor x = random.Noise(ACL_FLOAT, shape);
  const Tensor out(ACL_FLOAT, shape);
  for (const int axis : {0, 1})
    ExpectSameBitsEverywhere("ScatterAdd", {x, axis, index, x, out}, out);
}

TEST(Nonzero, TellsItsDescriptorTheRealShape) {
  const Tensor out(ACL_INT64, {4, 2});
  Invoke("Nonzero", {Tensor::Of(ACL_FLOAT, {2, 2}, {-0.0, kNan, 0, 2}), out});
  ASSERT_EQ(ShapeOf(out.handle()), (Shape{2, 2}));
  ExpectValues(out.View({2, 2}, {2, 1}), {0, 1, 1, 1});
}

}  // namespace
}  // namespace foothill::testing
