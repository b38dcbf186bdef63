// Reductions, views and lists in expressions.
#include <gmock/gmock.h>

#include <deque>

#include "foothill/fused.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

class FusedRows : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_UNLESS_BUILT("ReduceSum");
    SKIP_UNLESS_BUILT("Add");
  }

  static fused::Value Total(fused::Value x, fused::Argument axes, bool keeps = false) {
    return fused::Apply("ReduceSum", {x, std::move(axes), keeps, nullptr});
  }

  /// Small whole numbers, so that every order of a sum is exact.
  static int Element(int64_t position) { return static_cast<int>(position * 7 % 11) - 5; }

  fused::Value Input(const Shape& shape) {
    Tensor& tensor = tensors_.emplace_back(ACL_FLOAT, shape);
    auto* data = reinterpret_cast<float*>(tensor.at(0));
    for (int64_t i = 0; i < shape[0] * shape[1]; ++i) data[i] = static_cast<float>(Element(i));
    return expression_.Input(tensor.handle());
  }

  const float* Output(fused::Value value) {
    expression_.Output(value, tensors_.emplace_back(ACL_FLOAT, value.shape()).handle());
    return reinterpret_cast<const float*>(tensors_.back().at(0));
  }

  std::vector<float> ValuesOf(fused::Value value, size_t count) {
    const float* data = Output(value);
    expression_.Run();
    return {data, data + count};
  }

  fused::Expression expression_;
  std::deque<Tensor> tensors_;
};

TEST_F(FusedRows, ReduceAndReadTheirRowsAgainOnEveryTarget) {
  for (const int64_t length : {3, 100, 1024, 5000}) {
    const int64_t rows = 400'000 / length;
    const fused::Value x = Input({rows, length});
    const fused::Value squares = Total((x + 1) * x, {-1}, true);
    const float* mixed = Output(x * squares + Unsqueeze(Select(x + squares, 1, -1), 1));
    const float* total = Output(Total(x * 2, {}));
    for (const auto& target : SimdTargets()) {
      const ScopedSettings settings(2, target);
      expression_.Run();
      int all = 0;
      for (int64_t first = 0; first < rows * length; first += length) {
        int sum = 0;
        for (int64_t i = first; i < first + length; ++i) sum += (Element(i) + 1) * Element(i);
        for (int64_t i = first; i < first + length; ++i) {
          ASSERT_EQ(mixed[i], Element(i) * sum + Element(first + length - 1) + sum) << i;
          all += 2 * Element(i);
        }
      }
      EXPECT_EQ(*total, all);
    }
  }
}

TEST_F(FusedRows, NeedNoWorkspaceForWhatStaysInARow) {
  if (OnAiCore()) GTEST_SKIP();  // Its kernels take whole tensors.
  const fused::Value x = Input({4096, 1024});
  const ScopedSettings settings(2, SimdTargets().back());
  Output(x * Total(x * x, {1}, true));
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(foothillFuseGetWorkspaceSize(expression_.get(), &bytes, &executor), ACLNN_SUCCESS);
  aclDestroyAclOpExecutor(executor);
  EXPECT_EQ(bytes, 0);
}

TEST_F(FusedRows, SliceAndEmbedAsPythonDoes) {
  using ::testing::ElementsAre;
  const fused::Value row = Select(Input({1, 5}), 0, 0);  // -5, 2, -2, 5, 1
  EXPECT_THAT(ValuesOf(Slice(row, 0, nullptr, nullptr, -2), 3), ElementsAre(1, -2, -5));
  EXPECT_THAT(ValuesOf(Slice(row, -1, INT32_MIN, -3), 2), ElementsAre(-5, 2));
  EXPECT_EQ(Slice(row, 0, 9, 2).shape(), Shape{0});
  EXPECT_THAT(ValuesOf(Expand(Slice(row, 0, 3, 4), {2, 1}), 2), ElementsAre(5, 5));
  const fused::Value placed = fused::Apply("Embed", {Slice(row, 0, 0, 2), 0, 3, 0, -2, 4});
  EXPECT_THAT(ValuesOf(placed, 4), ElementsAre(0, 2, 0, -5));
}

TEST_F(FusedRows, RefuseWhatDoesNotFit) {
  const fused::Value x = Input({2, 3});
  const auto expect = [](const char* op, std::initializer_list<fused::Argument> arguments,
                         const std::string& message) {
    EXPECT_THAT([&] { fused::Apply(op, arguments); },
                ::testing::ThrowsMessage<fused::Error>(::testing::HasSubstr(message)));
  };
  expect("Select", {x, 1, 3}, "`index` must be in [-3, 2]");
  expect("Select", {x, 2, 0}, "`dim`");
  expect("Select", {expression_.Scalar(1), 0, 0}, "`self` must be a tensor");
  expect("Slice", {x, 0, 0, 1, 0}, "`step` must not be 0");
  expect("Expand", {x, {2, 4}}, "must broadcast");
  expect("Expand", {x, {-1, 3}}, "`size` must be");
  expect("Expand", {x, {1, 1, 1, 1, 1, 1, 1, 2, 3}}, "at most 8");
  expect("Embed", {x, 0, 0, 1, 1, 5}, "must have shape [1, 3]");
  expect("ReduceSum", {x, 0, false, nullptr}, "`dim` must be a list");
  expect("ReduceSum", {x, {x}, false, nullptr}, "`dim[0]` must be a scalar");
  expect("ReduceSum", {x, {0.5}, false, nullptr}, "`dim` must be a value of INT64");
  expect("Add", {{x}, x, 1}, "`self` must not be a list");
  expect("List", {x, {1, 2}}, "must not be a list");
}

}  // namespace
}  // namespace foothill::testing
