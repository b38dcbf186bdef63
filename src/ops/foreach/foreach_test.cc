#include "support/expect.h"

namespace foothill::testing {
namespace {

/// A list of views of `tensors`. It owns its descriptors, and so needs ones of its own.
aclTensorList* ListOf(const std::vector<Tensor>& tensors) {
  std::vector<aclTensor*> items;
  items.reserve(tensors.size());
  for (const Tensor& t : tensors) {
    items.push_back(aclCreateTensor(t.shape().data(), t.shape().size(), t.dtype(),
                                    t.strides().data(), 0, ACL_FORMAT_ND, nullptr, 0, t.at()));
  }
  return aclCreateTensorList(items.data(), items.size());
}

class List {
 public:
  List(std::initializer_list<Tensor> items) : tensors_(items) {}
  const Tensor& operator[](size_t i) const { return tensors_[i]; }
  aclTensorList* handle() const { return handle_.get(); }
  operator Arg() const { return reinterpret_cast<aclTensor*>(handle()); }

 private:
  std::vector<Tensor> tensors_;
  std::shared_ptr<aclTensorList> handle_{ListOf(tensors_), aclDestroyTensorList};
};

Args ValidListCall(const catalog::EntryPoint& /*entry*/) {
  static const auto* const kList = new List{Tensor(ACL_FLOAT, {3})};
  return {*kList, Tensor(ACL_FLOAT, {1}), *kList};
}

const bool kForeachMulScalar =
    AddCase({.op = "ForeachMulScalar", .dtypes = AllDTypes(), .valid_call = ValidListCall});

TEST(ForeachMulScalar, ScalesTensorsOfAnyShapesAndDTypes) {
  const List x = {Tensor::Of(ACL_FLOAT, {2, 2}, {1, 2, 3, 4}).View({2, 2}, {1, 2}),
                  Tensor::Of(ACL_FLOAT16, {1}, {0x1p-10}), Tensor(ACL_DOUBLE, {0})};
  const List out = {Tensor(ACL_FLOAT, {2, 2}), x[1], Tensor(ACL_DOUBLE, {0})};
  Invoke("ForeachMulScalar", {x, Tensor::Of(ACL_FLOAT, {1, 1, 1}, {0x1p17}), out});
  ExpectValues(out[0], {0x1p17, 0x3p17, 0x2p17, 0x4p17});
  ExpectValues(out[1], {128});
}

TEST(ForeachMulScalar, TakesNewDataForOneItem) {
  const List x = {Tensor::Of(ACL_INT32, {1}, {2}), Tensor::Of(ACL_INT32, {1}, {3})};
  const List out = {Tensor(ACL_INT32, {1}), Tensor(ACL_INT32, {1})};
  const List other = {Tensor(ACL_INT32, {1}), Tensor::Of(ACL_INT32, {1}, {5})};
  const Tensor factor = Tensor::Of(ACL_INT32, {}, {10});
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const catalog::EntryPoint& entry = Entry("ForeachMulScalar");
  ASSERT_OK(entry.plan(Words({x, factor, out}).data(), &size, &executor));
  ASSERT_OK(aclSetDynamicTensorAddr(executor, 0, 1, other.handle(), other[1].at()));
  const List longer = {other[0], other[0], other[0]};
  EXPECT_FAILS(aclSetDynamicTensorAddr(executor, 0, 2, longer.handle(), other[1].at()), 161002,
               "`item` must be within the list that parameter 0 was given, but is 2");
  ASSERT_OK(entry.run(nullptr, 0, executor, nullptr));
  ExpectValues(out[0], {20});
  ExpectValues(out[1], {50});
}

TEST(ForeachMulScalar, NamesTheListOrItemAtFault) {
  const Tensor one(ACL_FLOAT, {1});
  const Tensor two(ACL_FLOAT, {2});
  const auto expect = [](const Args& args, const char* message) {
    ExpectRefusal("ForeachMulScalar", args, message);
  };
  expect({List{one}, two, List{one}}, "`scalar` must have one element, but has shape [2]");
  expect({List{one}, one, List{one, two}}, "`out` must have as many tensors as `x`, 1, but has 2");
  expect({List{one, one}, one, List{one, two}}, "but has shape [2] (at item 1)");
  expect({List({}), one, List({})}, "`x` must have at least 1 tensor, but has 0");
  expect({one, one, List{one}}, "`x` must be a live aclTensorList");
}

}  // namespace
}  // namespace foothill::testing
