// The rules that every array operator follows.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "support/expect.h"
#include "support/sample_calls.h"

namespace foothill::testing {
namespace {

class ArrayArguments : public ::testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> Names() {
    std::vector<std::string> names;
    for (const catalog::EntryPoint& entry : catalog::ArrayEntryPoints())
      names.emplace_back(entry.name);
    return names;
  }

 protected:
  using Role = catalog::Role;
  using MakeOutput = std::function<Tensor(aclDataType, const Shape&)>;

  static Tensor Plain(aclDataType dtype, const Shape& shape) { return {dtype, shape}; }

  /// A call that succeeds, on vectors of two elements if the operator takes those.
  Args Valid(const MakeOutput& make_output = Plain) const {
    Args args;
    for (const std::optional<SampleArgument>& sample : SamplesOf(entry_)) {
      const catalog::Parameter& parameter = entry_.parameters[args.size()];
      args.push_back(sample ? From(*sample, parameter) : Usual(parameter));
    }
    if (op_ == "NormalFloatFloat") {
      args.back() = make_output(ACL_FLOAT, {2});
      return args;
    }
    std::vector<std::shared_ptr<aclTensor>> open;
    for (const size_t i : Places(Role::kOutput)) {
      args[i] = open.emplace_back(foothillCreateOpenTensor(), aclDestroyTensor).get();
    }
    uint64_t workspace_size = 0;
    aclOpExecutor* executor = nullptr;
    if (entry_.plan(Words(args).data(), &workspace_size, &executor) != ACLNN_SUCCESS) {
      throw std::runtime_error(aclGetRecentErrMsg());
    }
    aclDestroyAclOpExecutor(executor);
    for (size_t next = 0; const size_t i : Places(Role::kOutput)) {
      aclDataType dtype{};
      aclGetDataType(open[next].get(), &dtype);
      args[i] = make_output(dtype, ShapeOf(open[next++].get()));
    }
    return args;
  }

  std::vector<size_t> Places(Role role) const {
    std::vector<size_t> places;
    for (size_t i = 0; i < entry_.parameters.size(); ++i) {
      if (entry_.parameters[i].role == role) places.push_back(i);
    }
    return places;
  }

  /// The values of every output, as far as its descriptor now reaches.
  std::vector<std::string> Results(const Args& args) const {
    std::vector<std::string> results;
    for (size_t i = 0; i < args.size(); ++i) {
      if (!entry_.parameters[i].is_output()) continue;
      const Tensor& out = *args[i].tensor();
      EXPECT_TRUE(out.GuardsIntact());
      for (const Value& value : out.View(ShapeOf(out.handle()), out.strides()).Values()) {
        results.push_back(ToString(value));
      }
    }
    return results;
  }

  std::vector<std::string> ResultsOf(const Args& args) const {
    Invoke(entry_.name, args);
    return Results(args);
  }

  std::string NameAt(size_t i) const { return std::string("`") + entry_.parameters[i].name + "`"; }

  bool IsNeverWritten(size_t i) const {
    return NameAt(i) == "`softmaxOut`" || NameAt(i) == "`dpse`";
  }

  const catalog::EntryPoint& entry_ = Entry(GetParam());
  const std::string op_ = entry_.op;

 private:
  Tensor UsualValues() const {
    if (op_ == "Bincount") return Tensor::Of(ACL_INT32, {2}, {0});
    return Tensor::Of(ACL_FLOAT, {2}, {0.25, 0.5});
  }

  static Arg From(const SampleArgument& sample, const catalog::Parameter& parameter) {
    if (const Arg* plain = std::get_if<Arg>(&sample)) return *plain;
    const auto& [shape, dtype] = std::get<SampleTensor>(sample);
    const Tensor tensor = dtype == ACL_DT_UNDEFINED ? Tensor::Of(ACL_FLOAT, shape, {0.25, 0.5, 1})
                                                    : Tensor::Of(dtype, shape, {0, 1});
    return parameter.is_list() ? Arg::List({tensor}) : Arg(tensor);
  }

  Arg Usual(const catalog::Parameter& parameter) const {
    const std::string name = parameter.name;
    const std::map<std::string, Shape> lists = {{"splitSize", {1, 1}}, {"pad", {1, 1}},
                                                {"size", {2}},         {"repeats", {2}},
                                                {"ends", {2}},         {"steps", {1}}};
    const std::set<std::string> zeros = {"dim", "start", "from", "min", "mode", "diagonal"};
    const Tensor indices = Tensor::Of(ACL_INT64, op_ == "GatherNd" ? Shape{2, 1} : Shape{2}, {1});
    const Shape item = {op_.starts_with("Split") || op_ == "ForeachNorm" ? 1 : 2};
    switch (parameter.role) {
      case Role::kTensor:
      case Role::kInOut:
      case Role::kState:
      case Role::kOutput:
        return UsualValues();
      case Role::kIndex:
        return indices;
      case Role::kCondition:
        return Tensor::Of(ACL_BOOL, {2}, {0, 1});
      case Role::kTensors:
        return name == "indices" ? Arg::List({indices}) : Arg::List({UsualValues(), UsualValues()});
      case Role::kOutputs:
        return Arg::List({Tensor(ACL_FLOAT, item), Tensor(ACL_FLOAT, item)});
      case Role::kScalars:
        return Arg::Scalars({2, 3});
      case Role::kMask:
        return Arg::Mask({true, true, true});
      case Role::kInts:
        return Arg::Ints(lists.contains(name) ? lists.at(name) : Shape{0});
      case Role::kText:
        return Arg::Text("i,j");
      case Role::kScalar:
      case Role::kScalarInput:
        return Scalar{zeros.contains(name) ? 0 : 1, ACL_INT64};
      case Role::kFloat:
      case Role::kDouble:
        return zeros.contains(name) ? 0.0 : 1.0;
      case Role::kDataType:
        return ACL_DT_UNDEFINED;
      default:
        return zeros.contains(name) ? 0 : (name == "outputSize" ? 2 : 1);
    }
  }
};

TEST_P(ArrayArguments, MayNotBeNull) {
  for (const Role role :
       {Role::kTensor, Role::kInOut, Role::kOutput, Role::kIndex, Role::kCondition, Role::kTensors,
        Role::kOutputs, Role::kInts, Role::kText, Role::kScalar, Role::kScalarInput, Role::kScalars,
        Role::kMask}) {
    for (const size_t i : Places(role)) {
      // Some outputs are optional unless a mode asks for them, as it does here.
      const bool is_wanted =
          role == Role::kOutput && !op_.ends_with("Norm") && op_ != "GeGluV3" && !IsNeverWritten(i);
      if (entry_.parameters[i].optional && !is_wanted) continue;
      Args args = Valid();
      args[i] = static_cast<aclTensor*>(nullptr);
      ASSERT_EQ(entry_.Call(Words(args).data()), ACLNN_ERR_PARAM_NULLPTR) << NameAt(i);
      EXPECT_THAT(aclGetRecentErrMsg(), ::testing::HasSubstr(NameAt(i) + " must not be null"));
    }
  }
}

TEST_P(ArrayArguments, OutputsOfAnotherShapeAreRefused) {
  if (op_.starts_with("Normal") || op_ == "Bincount") GTEST_SKIP() << "`out` gives the shape";
  for (const size_t i : Places(Role::kOutput)) {
    if (IsNeverWritten(i)) continue;
    Args args = Valid();
    args[i] = Tensor(args[i].tensor()->dtype(), {3, 0});
    ASSERT_EQ(entry_.Call(Words(args).data()), ACLNN_ERR_PARAM_INVALID) << NameAt(i);
    EXPECT_THAT(aclGetRecentErrMsg(), ::testing::HasSubstr(NameAt(i) + " must have shape"));
  }
}

TEST_P(ArrayArguments, OutputsMayHaveAnyStridesAndAlignment) {
  const auto spaced = [](aclDataType dtype, const Shape& shape) {
    Shape strides = RowMajor(shape);
    for (int64_t& stride : strides) stride *= -3;
    return Tensor(dtype, shape, strides, 1);
  };
  EXPECT_EQ(ResultsOf(Valid(spaced)), ResultsOf(Valid()));
}

TEST_P(ArrayArguments, AnOutputMayBeAnInput) {
  for (const size_t in : Places(Role::kTensor)) {
    for (const size_t out : Places(Role::kOutput)) {
      Args args = Valid();
      if (!args[in].tensor()) continue;
      const Tensor input = *args[in].tensor();
      if (input.Describe() != args[out].tensor()->Describe()) continue;
      args[out] = input.View(input.shape(), input.strides());
      EXPECT_EQ(ResultsOf(args), ResultsOf(Valid())) << NameAt(out) << " is " << NameAt(in);
    }
  }
}

TEST_P(ArrayArguments, InPlaceFormsGiveTheSame) {
  const std::string name = entry_.name;
  if (!name.starts_with("Inplace") || name == op_) GTEST_SKIP();
  Args args = Valid();
  args.emplace_back(Tensor(ACL_FLOAT, args[0].tensor()->shape()));
  Invoke(name.substr(std::string("Inplace").size()), args);
  const Tensor apart = *args.back().tensor();
  args.pop_back();
  Invoke(name, args);
  ExpectValues(*args[0].tensor(), apart.Values());
}

TEST_P(ArrayArguments, AnExecutorRunsAgainOnOtherMemory) {
  const Args first = Valid();
  const Args second = Valid();
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(entry_.plan(Words(first).data(), &size, &executor));
  ASSERT_OK(aclSetAclOpExecutorRepeatable(executor));
  ASSERT_OK(entry_.run(nullptr, size, executor, nullptr));
  const std::vector<std::string> expected = Results(first);
  Args moved = first;
  for (size_t i = 0; i < first.size(); ++i) {
    if (!first[i].tensor()) continue;
    const Tensor& from = *first[i].tensor();
    const Tensor& to = *second[i].tensor();
    ASSERT_OK(aclSetTensorAddr(executor, 0, from.handle(), to.storage()));
    std::fill(from.at(), from.at(Count(from.shape())), std::byte{0xff});
    moved[i] = to.View(ShapeOf(from.handle()), to.strides());
  }
  ASSERT_OK(entry_.run(nullptr, size, executor, nullptr));
  ASSERT_OK(aclDestroyAclOpExecutor(executor));
  EXPECT_EQ(Results(moved), expected);
}

TEST_P(ArrayArguments, ExtremeIntegersWorkOrAreRefused) {
  for (const Role role : {Role::kInt, Role::kUInt, Role::kInts}) {
    for (const size_t i : Places(role)) {
      for (const int64_t value : {INT64_MIN, INT64_MIN + 1, -3L, 1L << 40, INT64_MAX}) {
        Args args = Valid();
        args[i] = role != Role::kInts ? Arg(value)
                                      : Arg::Ints(Shape(NameAt(i) == "`pad`" ? 2 : 1, value));
        const aclnnStatus status = entry_.Call(Words(args).data());
        if (status == ACLNN_SUCCESS) {
          ASSERT_TRUE(NameAt(i) != "`dim`" && NameAt(i) != "`dims`") << value;
          Results(args);
          continue;
        }
        ASSERT_EQ(status, ACLNN_ERR_PARAM_INVALID) << aclGetRecentErrMsg();
        EXPECT_THAT(aclGetRecentErrMsg(), ::testing::ContainsRegex("`.* must "));
        for (const size_t out : Places(Role::kOutput)) EXPECT_TRUE(args[out].tensor()->Untouched());
      }
    }
  }
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ArrayArguments);
INSTANTIATE_TEST_SUITE_P(Every, ArrayArguments, ::testing::ValuesIn(ArrayArguments::Names()),
                         [](const auto& test) { return test.param; });

TEST(OpenTensor, IsRefusedAsAnInputAndWithoutData) {
  SKIP_UNLESS_BUILT("Max");
  const std::shared_ptr<aclTensor> open(foothillCreateOpenTensor(), aclDestroyTensor);
  ExpectRefusal("Max", {open.get(), Tensor(ACL_FLOAT, {})}, "`self` must have a shape and a dtype");
  const Args args = {Tensor(ACL_FLOAT, {2}), open.get()};
  EXPECT_EQ(Entry("Max").Call(Words(args).data()), ACLNN_ERR_PARAM_NULLPTR);
  ExpectMessage("aclnnMax", ACLNN_ERR_PARAM_NULLPTR, "but was never set");
}

}  // namespace
}  // namespace foothill::testing
