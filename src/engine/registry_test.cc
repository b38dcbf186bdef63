#include "engine/registry.h"

#include <gtest/gtest.h>

namespace foothill {
namespace {

class Idle : public Solution {
 public:
  Status Run(const Call& /*call*/) const override { return {}; }
};

const Solution* Register(const SolutionKey& key) {
  const auto solution = std::make_shared<Idle>();
  RegisterSolution(key, solution);
  return solution.get();
}

TEST(Registry, PrefersTheEngineThenTheRankThenTheLatest) {
  static const Operator op{};
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 2}), nullptr);
  const Solution* of_rank_two = Register({&op, DType::kFloat, 2});
  const Solution* general = Register({&op, DType::kFloat});
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 2}), of_rank_two);
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 3}), general);
  EXPECT_EQ(FindSolution({&op, DType::kDouble, 2}), nullptr);
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 2, Engine::kAiCore}), of_rank_two);

  const Solution* on_ai_core = Register({&op, DType::kFloat, kAnyRank, Engine::kAiCore});
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 2, Engine::kAiCore}), on_ai_core);
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 3}), general);

  const Solution* later = Register({&op, DType::kFloat});
  EXPECT_EQ(FindSolution({&op, DType::kFloat, 3}), later);
}

}  // namespace
}  // namespace foothill
