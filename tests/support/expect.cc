#include "support/expect.h"

#include <gmock/gmock.h>

namespace foothill::testing {
namespace {

Shape RepeatedShape(const Item& item, int64_t times) {
  if (item.values.size() == 1) return {times};
  return {times, static_cast<int64_t>(item.values.size())};
}

void ExpectNear(const Tensor& tensor, const std::vector<Value>& cycle, double tolerance) {
  const std::vector<Value> values = tensor.Values();
  for (size_t i = 0; i < values.size(); ++i) {
    const Value want = Converted(cycle[i % cycle.size()], ACL_DOUBLE, tensor.dtype());
    ASSERT_LE(UlpError(values[i], {want}, tensor.dtype()), tolerance)
        << "element " << i << " is " << ToString(values[i]) << ", not " << ToString(want);
  }
}

void ExpectRow(const std::string& name, const std::vector<RowArg>& row, const Item& expected,
               double tolerance) {
  OnEveryTarget([&] {
    for (const int64_t times : {1, 67}) {
      Args args;
      for (const auto& [item, arg] : row) {
        args.push_back(item ? Tensor::Of(item->dtype, RepeatedShape(*item, times), item->values)
                            : arg.value());
      }
      const Tensor out(expected.dtype, RepeatedShape(expected, times));
      args.emplace_back(out);
      SCOPED_TRACE(Describe(name, args));
      Invoke(name, args);
      ExpectNear(out, expected.values, tolerance);
      EXPECT_TRUE(out.GuardsIntact());
    }
  });
}

}  // namespace

void ExpectExactly(const std::string& name, const std::vector<RowArg>& args, const Item& expected) {
  ExpectRow(name, args, expected, 0);
}

void ExpectClose(const std::string& name, const std::vector<RowArg>& args, const Item& expected) {
  ExpectRow(name, args, expected, DeclaredBound(Entry(name), expected.dtype) + 0.5);
}

void ExpectValues(const Tensor& tensor, const std::vector<Value>& expected) {
  ASSERT_EQ(Count(tensor.shape()), std::ssize(expected));
  ExpectNear(tensor, expected, 0);
}

void ExpectMessage(const std::string& function, int status, const std::string& message) {
  EXPECT_THAT(aclGetRecentErrMsg(), ::testing::StartsWith(function + ": ACL"));
  EXPECT_THAT(aclGetRecentErrMsg(), ::testing::HasSubstr("(" + std::to_string(status) + "): "));
  EXPECT_THAT(aclGetRecentErrMsg(), ::testing::HasSubstr(message));
}

void ExpectRefusal(const std::string& name, const Args& args, const std::string& message,
                   aclnnStatus status) {
  SCOPED_TRACE(Describe(name, args));
  uint64_t workspace_size = 77;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(Entry(name).plan(Words(args).data(), &workspace_size, &executor), status);
  ExpectMessage("aclnn" + name + "GetWorkspaceSize", status, message);
  EXPECT_EQ(workspace_size, 77);
  EXPECT_EQ(executor, nullptr);
  for (const Arg& arg : args) EXPECT_TRUE(!arg.tensor() || arg.tensor()->Untouched());
}

void ExpectFailedRun(const std::string& name, const Args& args, const std::string& message) {
  SCOPED_TRACE(Describe(name, args));
  ASSERT_EQ(Entry(name).Call(Words(args).data()), ACLNN_ERR_PARAM_INVALID);
  ExpectMessage("aclnn" + name, ACLNN_ERR_PARAM_INVALID, message);
  for (size_t i = 0; i < args.size(); ++i) {
    EXPECT_TRUE(!Entry(name).parameters[i].is_output() || args[i].tensor()->Untouched());
  }
}

Shape ShapeOf(const aclTensor* tensor) {
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  EXPECT_EQ(aclGetViewShape(tensor, &sizes, &rank), ACLNN_SUCCESS);
  Shape shape(sizes, sizes + rank);
  delete[] sizes;
  return shape;
}

void ExpectSameBitsEverywhere(const std::string& name, const Args& args, const Tensor& out) {
  const int64_t count = Count(out.shape());
  std::vector<std::byte> first;
  for (const std::string& target : SimdTargets()) {
    for (const int threads : {1, 2, 7}) {
      const ScopedSettings settings(threads, target);
      std::fill(out.at(), out.at(count), std::byte{0x55});
      Invoke(name, args);
      if (first.empty()) first.assign(out.at(), out.at(count));
      ASSERT_TRUE(std::equal(first.begin(), first.end(), out.at()))
          << Describe(name, args) << " on " << threads << " threads of " << target;
    }
  }
}

void OnEveryTarget(const std::function<void()>& body) {
  for (const std::string& target : SimdTargets()) {
    SCOPED_TRACE(target);
    const ScopedSettings settings(2, target);
    body();
  }
}

}  // namespace foothill::testing
