// Seeded random calls of every entry point; support/trial.h says how each is checked.
#include "support/each_entry_point.h"
#include "support/expect.h"
#include "support/trial.h"

namespace foothill::testing {
namespace {

using Form = EntryPointTest;
using Operator = EntryPointTest;

/// FOOTHILL_TEST_SEED gives other trials than the usual ones.
uint64_t FirstSeed() {
  const char* seed = std::getenv("FOOTHILL_TEST_SEED");
  return seed == nullptr ? 0 : std::stoull(seed) << 20;
}

void RunTrials(const catalog::EntryPoint& entry, int trials, int64_t least, int64_t most) {
  Random random(FirstSeed() + std::hash<std::string>()(entry.name) + most);
  const std::vector<std::string> targets = SimdTargets();
  for (int trial = 0; trial < trials && !::testing::Test::HasFailure(); ++trial) {
    const int threads = random.Pick<int>({1, 2, 3, 7});
    const std::string target = random.Pick(targets);
    SCOPED_TRACE(target + " on " + std::to_string(threads) + " threads");
    const ScopedSettings settings(threads, target);
    RunTrial(entry, random.Bits(), {random.Between(least, most)});
  }
}

TEST_P(Form, MatchesTheReferenceOnSmallViews) { RunTrials(entry_, 400, 1, 600); }

TEST_P(Form, MatchesTheReferenceAcrossTilesAndThreads) { RunTrials(entry_, 40, 3000, 120000); }

TEST_P(Operator, LeavesTheGuardsOfEveryShortLength) {
  OnEveryTarget([&] {
    for (int64_t length = 1; length <= 130 && !HasFailure(); ++length) {
      RunTrial(entry_, FirstSeed() + length, {.count = length, .plain = true});
    }
  });
}

TEST_P(Operator, MatchesTheReferenceOnTensorsLargerThanTheCache) {
  for (int trial = 0; trial < 3; ++trial) {
    const ScopedSettings settings(trial + 1, SimdTargets().back());
    RunTrial(entry_, FirstSeed() + trial, {.count = 2'500'003 / record_.width, .plain = true});
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Form, Form::EveryForm(), Form::Label);
INSTANTIATE_TEST_SUITE_P(Every, Operator, Operator::EveryOperator(), Operator::Label);

}  // namespace
}  // namespace foothill::testing
