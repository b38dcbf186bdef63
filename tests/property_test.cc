// Seeded random calls of every entry point; support/trial.h says how each is checked.
#include <set>

#include "opkit/tiling_data.h"
#include "support/each_entry_point.h"
#include "support/expect.h"
#include "support/planned.h"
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

// The other forms share the first one's kernels, and so need fewer trials.
TEST_P(Form, MatchesTheReferenceOnSmallViews) {
  RunTrials(entry_, entry_.is_first_form() ? 400 : 100, 1, 600);
}

TEST_P(Form, MatchesTheReferenceAcrossTilesAndThreads) {
  RunTrials(entry_, entry_.is_first_form() ? 20 : 5, 3000, 120000);
}

TEST_P(Operator, LeavesTheGuardsOfEveryShortLength) {
  for (int64_t length = 1; length <= 130 && !HasFailure(); ++length) {
    RunTrial(entry_, FirstSeed() + length, {.count = length, .plain = true, .every_target = true});
  }
}

TEST_P(Operator, MatchesTheReferenceOnTensorsLargerThanTheCache) {
  constexpr int64_t kLength = 2'500'003;
  constexpr int64_t kPeriod = 10'007;  // A prime, so that no tile's length is a multiple of it.
  const TrialOptions options =
      record_.width > 1 ? TrialOptions{.count = kLength / record_.width, .plain = true}
                        : TrialOptions{.count = kPeriod, .plain = true, .repeated_to = kLength};
  for (int trial = 0; trial < 3; ++trial) {
    const ScopedSettings settings(trial + 1, SimdTargets().back());
    RunTrial(entry_, FirstSeed() + trial, options);
  }
}

TEST_P(Operator, MatchesTheReferenceAroundEveryBlockTileAndCore) {
  if (!OnAiCore()) GTEST_SKIP() << "the CPU has no such boundaries";
  for (const aclDataType dtype : record_.kernel_dtypes) {
    // The tile of a large tensor. Those with a ragged end may have another.
    std::set<int64_t> lengths;
    for (const int64_t large : {1 << 24, (1 << 24) + 1}) {
      const Shape shape = record_.width == 1 ? Shape{large} : Shape{large, record_.width};
      const auto split = Planned(record_.op, dtype, {shape}).As<opkit::Split>();
      const int64_t block = 32 / Info(Info(dtype).part).size;
      for (const int64_t edge : {block, 4 * block, split.tile, 2 * split.tile, 3 * split.tile,
                                 4 * split.tile, split.cores * split.tile}) {
        lengths.insert({edge - 1, edge, edge + 1});
      }
      lengths.insert(
          {split.tile + split.cores * block + 1, split.cores * (split.tile + block) - 1});
    }
    for (const int64_t length : lengths) {
      if (!HasFailure()) RunTrial(entry_, FirstSeed() + length, {length, true, dtype});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Form, Form::EveryForm(), Form::Label);
INSTANTIATE_TEST_SUITE_P(Every, Operator, Operator::EveryOperator(), Operator::Label);

}  // namespace
}  // namespace foothill::testing
