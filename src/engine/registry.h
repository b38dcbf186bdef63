#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "engine/bound_kernel.h"
#include "runtime/settings.h"

namespace foothill {

/// One way to run an operator. It gets only calls that are checked and not empty, and whose
/// inputs either are exactly `out` or do not overlap it.
class Solution {
 public:
  virtual ~Solution() = default;
  virtual Status Run(const Call& call) const = 0;

  /// A call that it declines goes to the next best solution. The CPU's own must accept all.
  virtual bool Accepts(const Call& /*call*/) const { return true; }

  /// Off the CPU, the form in which it takes each input and then `out`. With none, any view will
  /// do.
  virtual std::vector<Need> Needs(const Call& /*call*/) const { return {}; }

  virtual Engine engine() const { return Engine::kCpu; }

  /// Along how many of the first axes of `out` the call could be cut into separate ones.
  virtual int FreeAxes(const Call& /*call*/) const { return 0; }

  /// What it does to each element, if that is all that it does. Only then can it be fused.
  virtual std::optional<BoundKernel> Bind(const Call& /*call*/, SimdTarget /*target*/) const {
    return {};
  }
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

/// How many have been registered. A plan from before the latest may have chosen otherwise.
inline constinit std::atomic<int64_t> solution_count = 0;

/// Prefers the key's engine to the CPU, and then its rank to kAnyRank. Null if nothing fits.
/// Solutions that decline `call` are passed over. Solutions are never destroyed.
const Solution* FindSolution(const SolutionKey& key, const Call* call = nullptr);

/// Registers `solution` for every rank and for each of `dtypes` on the CPU. Returns true, so that
/// it can initialise a constant in the operator's own file.
bool RegisterCpuSolution(const Operator& op, DTypeSet dtypes,
                         const std::shared_ptr<const Solution>& solution);

}  // namespace foothill
