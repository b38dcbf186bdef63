#pragma once

#include <memory>

#include "engine/call.h"
#include "runtime/settings.h"

namespace foothill {

/// One way to run an operator. It gets only calls that are checked and not empty, and whose
/// inputs either are exactly `out` or do not overlap it.
class Solution {
 public:
  virtual ~Solution() = default;
  virtual Status Run(const Call& call) const = 0;

  /// A call that it declines runs on the CPU's solution, which must accept all.
  virtual bool Accepts(const Call& /*call*/) const { return true; }

  virtual Engine engine() const { return Engine::kCpu; }
};

inline constexpr int kAnyRank = 0;

struct SolutionKey {
  const Operator* op;
  DType dtype;          // Call::dtype.
  int rank = kAnyRank;  // Of `out`.
  Engine engine = Engine::kCpu;
};

/// Safe at any time and from any thread. Of two solutions with one key, the later wins.
void RegisterSolution(const SolutionKey& key, std::shared_ptr<const Solution> solution);

/// Prefers the key's engine to the CPU, and then its rank to kAnyRank. Null if nothing fits.
/// Solutions are never destroyed.
const Solution* FindSolution(const SolutionKey& key);

/// Registers `solution` for every rank and for each of `dtypes` on the CPU. Returns true, so that
/// it can initialise a constant in the operator's own file.
bool RegisterCpuSolution(const Operator& op, DTypeSet dtypes,
                         const std::shared_ptr<const Solution>& solution);

}  // namespace foothill
