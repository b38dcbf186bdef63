#include <gmock/gmock.h>

#include <cstring>

#include "foothill/fused.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

using catalog::Role;
using fused::Apply;

template <class Body>
void ExpectError(Body body, const std::string& message) {
  EXPECT_THAT(body, ::testing::ThrowsMessage<fused::Error>(::testing::HasSubstr(message)));
}

std::vector<const catalog::EntryPoint*> FusedEntryPoints() {
  std::vector<const catalog::EntryPoint*> entries;
  for (const catalog::EntryPoint& entry : catalog::EntryPoints()) {
    const OperatorCase& record = CaseOf(entry.op);
    if (record.valid_call || record.width > 1 || record.fills_out) continue;
    if (entry.parameters.back().role == Role::kOutput) entries.push_back(&entry);
  }
  return entries;
}

void ExpectSameValues(const Tensor& got, const Tensor& want) {
  const Shape offsets = got.Offsets(got.shape());
  const Shape wanted_offsets = want.Offsets(want.shape());
  for (size_t i = 0; i < offsets.size(); ++i) {
    const std::byte* a = got.at(offsets[i]);
    const std::byte* b = want.at(wanted_offsets[i]);
    if (got.dtype() == want.dtype() && std::memcmp(a, b, got.element_size()) == 0) continue;
    const Value expected = Converted(Decode(want.dtype(), b), want.dtype(), got.dtype());
    ASSERT_TRUE(Identical(Decode(got.dtype(), a), expected))
        << "element " << i << " is " << ToString(Decode(got.dtype(), a)) << ", not "
        << ToString(expected);
  }
  EXPECT_TRUE(got.GuardsIntact());
}

/// Grows an expression at random, and makes each of its calls separately too.
class RandomExpression {
 public:
  RandomExpression(uint64_t seed, int64_t count)
      : random_(seed), shape_(random_.AnyShape(4, count)) {}

  void AddTensor(aclDataType dtype) {
    Shape shape = shape_;
    for (int64_t& size : shape) size = random_.OneIn(4) ? 1 : size;
    while (!shape.empty() && random_.OneIn(6)) shape.erase(shape.begin());
    const Tensor tensor = random_.AnyView(dtype, shape, true);
    std::vector<Value> palette(23);
    for (Value& value : palette) {
      value = random_.OneIn(4) ? random_.AnyValue(dtype) : random_.ModerateValue(dtype);
    }
    const Tensor source = Tensor::Of(dtype, {std::ssize(palette)}, palette);
    for (const int64_t offset : tensor.Offsets(shape)) {
      std::memcpy(tensor.at(offset), source.at(random_.Between(0, 22)), tensor.element_size());
    }
    known_.push_back({expression_.Input(tensor.handle()), tensor});
  }

  /// False if the operator refuses what was drawn.
  bool AddCall(const catalog::EntryPoint& entry) {
    const OperatorCase& record = CaseOf(entry.op);
    const aclDataType dtype = random_.Pick(record.dtypes);
    Args args;
    std::vector<foothillValue> ids;
    for (const catalog::Parameter& parameter : entry.parameters) {
      if (parameter.is_output()) break;
      if (parameter.is_tensor()) {
        if (parameter.role == Role::kCondition || random_.OneIn(4)) {
          AddTensor(parameter.role == Role::kCondition ? ACL_BOOL : dtype);
        }
        const bool latest = parameter.role == Role::kCondition || random_.OneIn(2);
        const Known known = latest ? known_.back() : random_.Pick(known_);
        args.emplace_back(known.tensor);
        ids.push_back(known.value.id);
        continue;
      }
      args.push_back(parameter.is_input() ? Scalar{random_.ModerateValue(dtype), dtype}
                                          : record.DrawAttribute(random_, parameter, dtype));
      const Arg scalar = args.back().scalar().value();
      foothillExpressionScalar(expression_.get(), scalar.word().As<aclScalar*>(),
                               &ids.emplace_back());
    }
    fused::Value result{expression_.get(), 0};
    if (foothillExpressionApply(result.expression, entry.name, ids.data(), ids.size(),
                                &result.id) != 0) {
      return false;
    }
    known_.push_back({result, Tensor(result.dtype(), result.shape())});
    args.emplace_back(known_.back().tensor);
    history_ += "\n" + Describe(entry.name, args);
    Invoke(entry.name, args);
    return true;
  }

  void RunAndCompare(int outputs) {
    SCOPED_TRACE(history_);
    std::vector<std::pair<Tensor, Tensor>> pairs;
    for (int i = 0; i < outputs; ++i) {
      const auto [value, tensor] = i == 0 ? known_.back() : random_.Pick(known_);
      const aclDataType dtype = random_.OneIn(6) ? random_.Pick(AllDTypes()) : tensor.dtype();
      pairs.emplace_back(random_.AnyView(dtype, tensor.shape(), false), tensor);
      expression_.Output(value, pairs.back().first.handle());
    }
    expression_.Run();
    for (const auto& [got, want] : pairs) ExpectSameValues(got, want);
  }

 private:
  struct Known {
    fused::Value value;
    Tensor tensor;
  };

  Random random_;
  Shape shape_;
  fused::Expression expression_;
  std::vector<Known> known_;
  std::string history_;
};

TEST(Fusion, GivesTheBitsOfSeparateCallsForRandomExpressions) {
  const auto entries = FusedEntryPoints();
  ASSERT_FALSE(entries.empty());
  Random random(7);
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    SCOPED_TRACE("trial " + std::to_string(trial));
    const ScopedSettings settings(random.Pick<int>({1, 2, 3}), random.Pick(SimdTargets()));
    RandomExpression expression(trial, trial % 20 == 0 ? 30000 : random.Between(1, 1500));
    expression.AddTensor(random.OneIn(2) ? ACL_FLOAT : random.Pick(AllDTypes()));
    for (auto calls = random.Pick<int>({0, 2, 4, 8, 30}); calls > 0; --calls) {
      expression.AddCall(*random.Pick(entries));
    }
    expression.RunAndCompare(random.Pick<int>({1, 1, 2, 3, 7}));
  }
}

TEST(Fusion, TakesEveryElementwiseEntryPoint) {
  for (const catalog::EntryPoint* entry : FusedEntryPoints()) {
    int accepted = 0;
    for (uint64_t seed = 0; seed < 400 && accepted < 8 && !HasFailure(); ++seed) {
      RandomExpression expression(seed, 200);
      expression.AddTensor(Random(seed).Pick(CaseOf(entry->op).dtypes));
      if (!expression.AddCall(*entry)) continue;
      expression.RunAndCompare(1);
      ++accepted;
    }
    EXPECT_EQ(accepted, 8) << entry->name << ": " << aclGetRecentErrMsg();
  }
}

/// Tensor i is a scalar if bit i of `scalars` is set. Empty if the call is refused.
std::optional<fused::Value> ApplyToTwos(fused::Expression& expression,
                                        const catalog::EntryPoint& entry, const Tensor& twos,
                                        const Tensor& truths, const Scalar& two, int scalars) {
  Random random(scalars);
  std::vector<foothillValue> ids;
  for (const catalog::Parameter& parameter : entry.parameters) {
    if (parameter.is_output()) break;
    if (parameter.is_tensor() && (scalars >> ids.size() & 1) == 0) {
      ids.push_back(
          expression.Input((parameter.role == Role::kCondition ? truths : twos).handle()).id);
      continue;
    }
    const Arg scalar =
        parameter.is_input()
            ? two
            : CaseOf(entry.op).DrawAttribute(random, parameter, twos.dtype()).scalar().value();
    foothillExpressionScalar(expression.get(), scalar.word().As<aclScalar*>(), &ids.emplace_back());
  }
  fused::Value result{expression.get(), 0};
  if (foothillExpressionApply(result.expression, entry.name, ids.data(), ids.size(), &result.id) !=
      0)
    return {};
  return result;
}

/// Adds an output that keeps so many values alive that the whole expression runs call by call.
void PreventFusion(fused::Expression& expression, const Tensor& wide) {
  std::vector<fused::Value> counts = {expression.Input(wide.handle())};
  while (counts.size() < 40) counts.push_back(counts.back() + counts[0]);
  fused::Value total = counts.back();
  for (; !counts.empty(); counts.pop_back()) total = total + counts.back();
  expression.Output(total, wide.handle());
}

TEST(Fusion, TakesScalarsForTensorsWhetherOrNotItFuses) {
  SKIP_UNLESS_BUILT("Add");
  const Tensor truths = Tensor::Of(ACL_BOOL, {3}, {1, 0});
  const Tensor wide(ACL_COMPLEX128, {1});
  for (const catalog::EntryPoint* entry : FusedEntryPoints()) {
    if (!entry->is_first_form()) continue;
    SCOPED_TRACE(entry->name);
    const bool floats = std::ranges::count(CaseOf(entry->op).dtypes, ACL_FLOAT) > 0;
    const Tensor twos = Tensor::Of(floats ? ACL_FLOAT : ACL_INT32, {3}, {2});
    int accepted = 0;
    for (const aclDataType dtype : {ACL_BOOL, ACL_INT64, ACL_DOUBLE}) {
      for (int scalars = 1; scalars < 8; ++scalars) {
        std::vector<Tensor> outs;
        for (const bool fuses : {true, false}) {
          fused::Expression expression;
          const auto result = ApplyToTwos(expression, *entry, twos, truths, {2, dtype}, scalars);
          if (!result) break;
          expression.Output(*result, outs.emplace_back(result->dtype(), result->shape()).handle());
          if (!fuses) PreventFusion(expression, wide);
          expression.Run();
        }
        if (!outs.empty()) ExpectSameValues(outs[0], outs[1]);
        accepted += scalars == 1 && !outs.empty() ? 1 : 0;
      }
    }
    EXPECT_EQ(accepted > 0, entry->parameters[0].role != Role::kCondition);
  }
}

TEST(Fusion, InfersTheDTypeAndShapeThatAreNotTheKernels) {
  SKIP_UNLESS_BUILT("Maximum");
  fused::Expression expression;
  const auto input = [&](aclDataType dtype, const Shape& shape) {
    return expression.Input(Tensor(dtype, shape).handle());
  };
  const fused::Value bytes = input(ACL_INT8, {3});
  EXPECT_EQ(Apply("Maximum", {bytes, input(ACL_INT64, {})}).dtype(), ACL_INT8);
  EXPECT_EQ(
      Apply("MaskedFillTensor", {bytes, input(ACL_BOOL, {3}), input(ACL_INT8, {1, 1})}).shape(),
      Shape{3});
}

static_assert(!std::is_constructible_v<fused::Argument, aclTensor*>);

class FusedArithmetic : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_UNLESS_BUILT("Add"); }

  const Tensor x_ = Tensor::Of(ACL_FLOAT, {2, 2}, {1, 2, 3, 4});
  const Tensor out_{ACL_FLOAT, {2, 2}};
  fused::Expression expression_;
  const fused::Value x = expression_.Input(x_.handle());
};

TEST_F(FusedArithmetic, InfersAsTheOperatorsDo) {
  const fused::Value bytes = expression_.Input(Tensor(ACL_UINT8, {3, 1, 1}).handle());
  EXPECT_EQ((bytes + 1).dtype(), ACL_UINT8);
  EXPECT_EQ((bytes / 2).dtype(), ACL_FLOAT);
  EXPECT_EQ((x * std::complex<double>(0, 1)).dtype(), ACL_COMPLEX64);
  EXPECT_EQ((bytes - x).shape(), (Shape{3, 2, 2}));
  EXPECT_EQ((x * 2).id, (expression_.Input(x_.handle()) * 2).id);
  EXPECT_NE((x * 0.0).id, (x * -0.0).id);
}

TEST_F(FusedArithmetic, RoundsEachIntermediateToItsDType) {
  const Tensor half = Tensor::Of(ACL_FLOAT16, {2, 2}, {2048});
  expression_.Output(expression_.Input(half.handle()) + 1 - 2048, out_.handle());
  expression_.Run();
  ExpectValues(out_, {0, 0, 0, 0});
}

TEST_F(FusedArithmetic, ReadsEveryInputBeforeItWrites) {
  const Tensor y_data = Tensor::Of(ACL_FLOAT, {2}, {10, 20});
  const fused::Value y = expression_.Input(y_data.handle());
  expression_.Output(y * 2, y_data.handle());
  expression_.Output(x + expression_.Input(x_.View({2, 2}, {1, 2}).handle()) + y, x_.handle());
  expression_.Output(x, out_.handle());
  expression_.Run();
  ExpectValues(y_data, {20, 40});
  ExpectValues(x_, {12, 25, 15, 28});
  ExpectValues(out_, {1, 2, 3, 4});
}

TEST_F(FusedArithmetic, SwapsTwoTensorsInPlace) {
  const Tensor other = Tensor::Of(ACL_FLOAT, {2, 2}, {9});
  expression_.Output(x + 0, other.handle());
  expression_.Output(expression_.Input(other.handle()), x_.handle());
  expression_.Run();
  ExpectValues(x_, {9, 9, 9, 9});
  ExpectValues(other, {1, 2, 3, 4});
}

TEST_F(FusedArithmetic, StreamsOutputsOfSeveralSizesAndAlignments) {
  const Shape shape = {3'000'017};
  const Tensor in = Tensor::Of(ACL_FLOAT, shape, {1, 2, 3, 4, 5, 6, 7});
  const Tensor outs[] = {
      {ACL_INT8, shape, {1}, 3}, {ACL_DOUBLE, shape, {1}, 8}, {ACL_FLOAT, shape, {1}, 20}};
  const fused::Value tripled = expression_.Input(in.handle()) * 3;
  for (const Tensor& out : outs) expression_.Output(tripled, out.handle());
  expression_.Run();
  for (const Tensor& out : outs) {
    ExpectSameValues(out, Tensor::Of(out.dtype(), shape, {3, 6, 9, 12, 15, 18, 21}));
  }
}

TEST_F(FusedArithmetic, OutlivesItsExpressionAndTakesNewData) {
  uint64_t size = 1;
  aclOpExecutor* executor = nullptr;
  {
    fused::Expression brief;
    const fused::Value v = brief.Input(x_.handle());
    brief.Output(v * v - 1, out_.handle());
    ASSERT_OK(foothillFuseGetWorkspaceSize(brief.get(), &size, &executor));
  }
  EXPECT_EQ(size > 0, OnAiCore());  // Only the CPU keeps the steps in one loop.
  ASSERT_OK(aclSetAclOpExecutorRepeatable(executor));
  ASSERT_OK(foothillFuse(nullptr, 0, executor, nullptr));
  ExpectValues(out_, {0, 3, 8, 15});
  const Tensor next(ACL_FLOAT, {2, 2});
  ASSERT_OK(aclSetTensorAddr(executor, 0, x_.handle(), out_.storage()));
  ASSERT_OK(aclSetTensorAddr(executor, 1, next.handle(), next.storage()));
  ASSERT_OK(foothillFuse(nullptr, 0, executor, nullptr));
  ExpectValues(next, {-1, 8, 63, 224});
  ASSERT_OK(aclDestroyAclOpExecutor(executor));
}

TEST_F(FusedArithmetic, RunsKernelsOneByOneOnTheModel) {
  expression_.Output((x * x + x) / (x * x), out_.handle());
  foothillKernelStats stats;
  foothillTakeKernelStats(&stats);
  expression_.Run();
  foothillTakeKernelStats(&stats);
  EXPECT_EQ(stats.launches, OnAiCore() ? 3 : 0);
  ExpectValues(out_, {2, 1.5, 4.0 / 3, 1.25});
}

TEST_F(FusedArithmetic, NamesEachMistakeInACall) {
  const fused::Value three = expression_.Input(Tensor(ACL_FLOAT, {3}).handle());
  ExpectError([&] { x + three; },
              "Add: `self` of shape [2, 2] and `other` of shape [3] must broadcast");
  ExpectError(
      [&] {
        Apply("Add", {x, x});
      },
      "`count` must be 3, for `self`, `other` and `alpha`, but is 2");
  ExpectError(
      [&] {
        Apply("Add", {x, x, x});
      },
      "`alpha` must be a scalar, but is a tensor of shape [2, 2]");
  ExpectError(
      [&] {
        Apply("Mul", {x, nullptr});
      },
      "`other` must be one of the 3 values of the expression, but is -1");
  for (const char* name : {"InplaceAdd", "Sort", "aclnnAdd", "{}"}) {
    ExpectError([&] { Apply(name, {x}); }, "`op` must name a view, or an operator");
  }
  ExpectError([&] { Apply("Mul", {1, 2}); }, "at least one argument must be a Value");
  ExpectError([&] { fused::Expression().Output(x, out_.handle()); }, "must be of one Expression");

  const auto huge = [&](const Shape& shape) {
    return expression_.Input(x_.View(shape, {0, 0}).handle());
  };
  ExpectError([&] { huge({1, 1L << 40}) * huge({1L << 40, 1}); }, "must hold at most 2^56 bytes");
  if (catalog::Find("Cast") == nullptr) return;
  ExpectError([&] { Apply("Cast", {x, 0.5}); }, "`dtype` must be a value of INT32, but is 0.5");
  ExpectError([&] { Apply("Cast", {x, ACL_STRING}); }, "`dtype` must be ");
}

TEST_F(FusedArithmetic, NamesEachMistakeInTheOutputs) {
  ExpectError([&] { expression_.Run(); }, "`expression` must have at least 1 output");
  ExpectError([&] { expression_.Output(x, out_.View({4}, {1}).handle()); },
              "`out` must have the shape of `value`, [2, 2], but has shape [4]");
  ExpectError(
      [&] {
        expression_.Output(x, out_.View({2, 2}, {0, 1}).handle());
      },
      "must not overlap itself");
  for (int i = 0; i < 256; ++i) expression_.Output(x, out_.handle());
  ExpectError([&] { expression_.Output(x, out_.handle()); }, "must have at most 256 outputs");
  ExpectError([&] { expression_.Run(); },
              "`out[0]` of shape [2, 2] and `out[1]` of shape [2, 2] must not share memory");
  EXPECT_TRUE(out_.Untouched());
}

TEST(Fusion, RefusesNullAndStaleHandles) {
  foothillExpression* expression = nullptr;
  foothillValue value = 0;
  EXPECT_FAILS(foothillCreateExpression(nullptr), 161001, "`expression` must not be null");
  ASSERT_OK(foothillCreateExpression(&expression));
  EXPECT_FAILS(foothillExpressionTensor(expression, nullptr, &value), 161001, "`tensor`");
  EXPECT_FAILS(foothillExpressionScalar(expression, nullptr, &value), 161001, "`scalar`");
  EXPECT_FAILS(foothillExpressionApply(expression, nullptr, &value, 1, &value), 161001, "`op`");
  EXPECT_FAILS(foothillExpressionOutput(expression, 5, nullptr), 161002,
               "values of the expression, but is 5");
  ASSERT_OK(foothillDestroyExpression(expression));
  EXPECT_FAILS(foothillExpressionOutput(expression, 0, nullptr), 161002, "has been destroyed");
}

}  // namespace
}  // namespace foothill::testing
