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

Tensor Counting(aclDataType dtype) { return Tensor::Of(dtype, {2, 3}, {0, 1, 2, 3, 4, 5}); }

TEST(Subscripts, AnEmptyIndexSelectsNothing) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_INT64, ACL_INT32, ACL_BOOL}) {
    for (const aclDataType of_index : {ACL_INT64, ACL_INT32}) {
      const Tensor x = Tensor::Of(dtype, {2, 3}, {0});
      const Tensor none(of_index, {0});
      const Tensor whole(dtype, {0});
      const std::pair<std::vector<Tensor>, Shape> rows[] = {
          {{none}, {0, 3}}, {{none, none}, {0}}, {{whole, none}, {2, 0}}};
      for (const auto& [indices, shape] : rows) {
        Invoke("Index", {x, Arg::List(indices), Tensor(dtype, shape)});
        Invoke("IndexPutImpl", {x, Arg::List(indices), Tensor::Of(dtype, {}, {1}), false, false});
        ExpectValues(x, std::vector<Value>(6, 0));
      }
      const Tensor fresh(dtype, {2, 3});
      ExpectRefusal("IndexPutImpl", {fresh, Arg::List({none}), fresh, false, false},
                    "`values` must broadcast to shape [0, 3], but has shape [2, 3]");
    }
  }
}

TEST(Subscripts, AnEmptyTensorOfTheDTypeOfSelfLeavesItsAxisWhole) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_UINT8, ACL_INT64, ACL_INT32, ACL_BOOL}) {
    const Tensor x = Tensor::Of(dtype, {2, 3}, {0, 0, 1, 1, 0, 0});
    const Arg two = Arg::List({Tensor(dtype, {0}), Tensor::Of(ACL_INT64, {2}, {2, 0})});
    const Arg one = Arg::List({Tensor(dtype, {0}), Tensor::Of(ACL_INT64, {1}, {1})});
    const Tensor columns(dtype, {2, 2});
    Invoke("Index", {x, two, columns});
    ExpectValues(columns, {1, 0, 0, 1});
    Invoke("IndexPutImpl", {x, two, Tensor::Of(dtype, {}, {0}), false, false});
    Invoke("IndexPutImpl", {x, one, Tensor::Of(dtype, {2, 1}, {0, 1}), false, false});
    ExpectValues(x, {0, 0, 0, 0, 1, 0});
    const Tensor column(dtype, {2, 1});
    Invoke("Index", {x, one, column});
    ExpectValues(column, {0, 1});
  }
}

TEST(Subscripts, AWriteThatReadsBothWaysIsRefused) {
  for (const aclDataType dtype : {ACL_INT64, ACL_INT32}) {
    const Tensor x = Counting(dtype);
    const Tensor one = Tensor::Of(ACL_INT64, {1}, {1});
    const Tensor nine = Tensor::Of(dtype, {}, {9});
    ExpectRefusal("IndexPutImpl",
                  {Tensor(dtype, {2, 3}), Arg::List({Tensor(dtype, {0}), one}), Tensor(dtype, {}),
                   false, false},
                  "`indices[0]` must be either an index or a whole axis");
    Invoke("IndexPutImpl", {x, Arg::List({Tensor(ACL_FLOAT, {0}), one}), nine, false, false});
    ExpectValues(x, {0, 9, 2, 3, 9, 5});
  }
}

TEST(Subscripts, AMaskWritesWhereItIsTrue) {
  const Tensor x = Counting(ACL_FLOAT);
  const Arg mask = Arg::List({Tensor::Of(ACL_BOOL, {2, 3}, {1, 0, 0, 0, 1, 1})});
  Invoke("IndexPutImpl", {x, mask, Tensor::Of(ACL_FLOAT, {3}, {10, 20, 30}), true, false});
  ExpectValues(x, {10, 1, 2, 3, 24, 35});
  ExpectFailedRun("IndexPutImpl",
                  {Tensor(ACL_FLOAT, {2, 3}), mask, Tensor(ACL_FLOAT, {2}), false, false},
                  "`values` must broadcast to shape [3], but has shape [2]");
}

TEST(Subscripts, AMaskNeedsRoomOnlyForWhatItSelects) {
  const Arg mask = Arg::List({Tensor(ACL_FLOAT, {0}), Tensor::Of(ACL_BOOL, {3}, {1, 0, 1})});
  for (const int64_t room : {2, 3}) {
    const Tensor packed(ACL_FLOAT, {2, room});
    const Tensor by_columns(ACL_DOUBLE, {2, room}, {1, 2});
    for (const Tensor& out : {packed, by_columns}) {
      Invoke("Index", {Counting(ACL_FLOAT), mask, out});
      EXPECT_EQ(ShapeOf(out.handle()), (Shape{2, 2}));
      EXPECT_TRUE(out.GuardsIntact());
    }
    ExpectValues(packed.View({2, 2}, {2, 1}), {0, 2, 3, 5});
    ExpectValues(by_columns.View({2, 2}, {1, 2}), {0, 2, 3, 5});
  }
  ExpectFailedRun("Index", {Counting(ACL_FLOAT), mask, Tensor(ACL_FLOAT, {2, 1})},
                  "`out` of shape [2, 1] must have room for shape [2, 2]");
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
  for (const aclDataType dtype : {ACL_INT64, ACL_INT16}) {
    const Tensor out(dtype, {4, 2});
    Invoke("Nonzero", {Tensor::Of(ACL_FLOAT, {2, 2}, {-0.0, kNan, 0, 2}), out});
    ASSERT_EQ(ShapeOf(out.handle()), (Shape{2, 2}));
    ExpectValues(out.View({2, 2}, {2, 1}), {0, 1, 1, 1});
  }
}

}  // namespace
}  // namespace foothill::testing
