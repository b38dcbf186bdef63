// How much work a plan does. The interface's tests check what it computes.
#include "engine/fusion/fused_plan.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>

#include "engine/checks.h"
#include "engine/elementwise.h"

namespace foothill {
namespace {

std::atomic<int64_t> additions = 0;

void CountedAdd(const Strip& strip) {
  const auto at = [&](int operand, int64_t i) -> float& {
    return reinterpret_cast<float*>(strip.data[operand])[(strip.repeated >> operand & 1) ? 0 : i];
  };
  for (int64_t i = 0; i < strip.count; ++i) at(2, i) = at(0, i) + at(1, i);
  additions += strip.count;
}

constexpr Operator kSum{"Sum", {DType::kFloat}, PromotionRule::kCommon, ResultRule::kSame, true,
                        1,     CheckElementwise};
constexpr KernelTable kTable = {{DType::kFloat, {CountedAdd, 1, 2, 1, {4, 4, 4}}}};

class FusedWork : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    RegisterElementwise(kSum, {{&kTable, &kTable, &kTable, &kTable}});
  }

  View NewView(const Dims& shape) {
    return View::Contiguous(memory_.emplace_back(ElementCount(shape), 1).data(), DType::kFloat,
                            shape);
  }

  ValueId Ones(const Dims& shape) {
    ValueId id = 0;
    EXPECT_TRUE(expression_.AddTensor(NewView(shape), id).ok());
    return id;
  }

  ValueId Sum(ValueId a, ValueId b) {
    Call call(kSum);
    call.inputs = {expression_.AsOperand("a", a), expression_.AsOperand("b", b)};
    EXPECT_TRUE(expression_.AddCall(call, a).ok());
    return a;
  }

  /// Runs the expression, which must give `expected` everywhere, and counts its additions.
  int64_t Additions(ValueId result, float expected) {
    EXPECT_TRUE(
        expression_.AddOutput({result, NewView(expression_[result].view.shape), "out"}).ok());
    FusedPlan plan(expression_);
    EXPECT_TRUE(plan.Prepare(Engine::kCpu).ok());
    additions = 0;
    EXPECT_TRUE(plan.Run().ok());
    EXPECT_EQ(std::ranges::count(memory_.back(), expected), std::ssize(memory_.back()));
    return additions;
  }

  size_t Passes() const {
    Schedule schedule(expression_);
    EXPECT_TRUE(schedule.Make(Engine::kCpu, true).ok());
    return schedule.passes().size();
  }

  std::vector<std::vector<float>> memory_;
  Expression expression_;
};

TEST_F(FusedWork, OfACommonSubexpressionIsDoneOnceAndOfAnUnusedOneNever) {
  const ValueId x = Ones({4096});
  const ValueId y = Ones({4096});
  Sum(x, x);
  EXPECT_EQ(Additions(Sum(Sum(x, y), Sum(x, y)), 4), 2 * 4096);
  EXPECT_EQ(Passes(), 1);
}

TEST_F(FusedWork, OfABroadcastSubexpressionIsDoneOnce) {
  const ValueId row = Ones({512});
  const ValueId column = Ones({64, 1});
  EXPECT_EQ(Additions(Sum(Sum(row, row), Sum(column, column)), 4), 512 + 64 + 64 * 512);
}

TEST_F(FusedWork, IsRepeatedWhereThatIsCheaperThanATemporary) {
  const ValueId row = Ones({4096});
  EXPECT_EQ(Additions(Sum(Sum(row, row), Ones({2, 4096})), 3), 2 * 2 * 4096);
  EXPECT_EQ(Passes(), 1);
}

TEST_F(FusedWork, OfManyTensorsIsSplitIntoFewPasses) {
  ValueId total = Ones({256});
  for (int i = 0; i < 100; ++i) total = Sum(Ones({256}), total);
  EXPECT_EQ(Additions(total, 101), 100 * 256);
  EXPECT_EQ(Passes(), 10);
}

TEST_F(FusedWork, ThatSeveralPassesShareIsDoneOnce) {
  const ValueId x = Ones({64});
  ValueId shared = x;
  for (int i = 0; i < 49; ++i) shared = Sum(shared, x);
  ValueId total = shared;
  for (int i = 0; i < 40; ++i) total = Sum(total, Sum(shared, Ones({64})));
  EXPECT_EQ(Additions(total, 50 + 40 * 51), (49 + 2 * 40) * 64);
}

TEST_F(FusedWork, OfTheLongestChainIsOnePass) {
  const ValueId x = Ones({64});
  ValueId total = x;
  while (expression_.size() < Expression::kMaxValues) total = Sum(x, total);
  EXPECT_EQ(Additions(total, Expression::kMaxValues), (Expression::kMaxValues - 1) * 64);
  EXPECT_EQ(Passes(), 1);
  EXPECT_EQ(expression_.AddScalar(Scalar::Of(1), total).message(),
            "`expression` must have at most 16384 values, and has 16384");
}

TEST_F(FusedWork, WithMoreLiveValuesThanBuffersIsStillDoneOnce) {
  std::vector<ValueId> counts = {Ones({64})};  // 1, 2, 3, ...
  while (counts.size() < 300) counts.push_back(Sum(counts.back(), counts[0]));
  const ValueId total = std::accumulate(counts.rbegin() + 1, counts.rend(), counts.back(),
                                        [&](ValueId a, ValueId b) { return Sum(b, a); });
  EXPECT_EQ(Additions(total, 150 * 301), 2 * 299 * 64);
}

}  // namespace
}  // namespace foothill
