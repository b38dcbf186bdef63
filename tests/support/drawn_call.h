// Calls of any entry point, made up from its parameters alone. Many are wrong.
#pragma once

#include "support/invoke.h"
#include "support/random.h"

namespace foothill::testing {

/// Of both kinds of operator.
std::vector<const catalog::EntryPoint*> AllEntryPoints();

/// Seeded by `entry` and FOOTHILL_TEST_SEED.
Random RandomFor(const catalog::EntryPoint& entry);

/// FOOTHILL_TEST_TRIALS, or `usual`.
int Trials(int usual);

/// An argument that is neither a tensor nor a list of them. Now and then it is extreme.
Arg DrawPlain(Random& random, const catalog::Parameter& parameter, int rank);

/// Phase one alone.
aclnnStatus TryPlan(const catalog::EntryPoint& entry, const std::vector<catalog::Word>& words);

/// Its tensors are real memory, so it may run.
class DrawnCall {
 public:
  enum class Values { kSmall, kAny };  // Sums and products of small ones are exact in any order.

  /// Most tensors have about `count` elements.
  DrawnCall(Random& random, const catalog::EntryPoint& entry, int64_t count,
            Values values = Values::kSmall);

  /// The same call on contiguous copies.
  DrawnCall Packed() const;

  aclnnStatus Run() const { return entry_->Call(words_.data()); }

  /// The bytes of every output's elements, with one pattern for all NaNs.
  std::string Results() const;

  bool GuardsIntact() const;
  bool HasComplexValues() const;
  std::string Describe() const;

 private:
  struct Slot {
    std::optional<Arg> plain;
    std::vector<Tensor> tensors;
  };

  void FitOutputs(Random& random);
  void MakeWords();

  const catalog::EntryPoint* entry_;
  std::vector<Slot> slots_;
  Args args_;
  std::vector<catalog::Word> words_;
};

}  // namespace foothill::testing
