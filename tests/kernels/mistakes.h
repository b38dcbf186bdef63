// Testing a checker: one kernel, run with its mistake and without.
#pragma once

#include "kernels/harness.h"

/// A call whose line the report must give. Keep it on one line.
#define BLAMED(...) (::foothill::testing::Blame(__FILE__, __LINE__), __VA_ARGS__)

namespace foothill::testing {

using Floats = AscendC::LocalTensor<float>;

inline constexpr int kLanes = 64;  // The floats of one repeat.
inline constexpr int kBytes = kLanes * sizeof(float);
inline constexpr int kLength = 4 * kLanes;

void Blame(const char* file, int line);

/// One of many disjoint tensors of kLanes elements.
Floats Unfilled(int slot);

/// The same with a value, which every pipe may use at once.
Floats Filled(int slot, float value = 1);

/// SetFlag and WaitFlag.
void Order(pipe_t from, pipe_t to);

void Flush(const AscendC::GlobalTensor<float>& tensor);

/// The first line of each report, up to the colon.
std::vector<std::string> Kinds(const Outcome& outcome);

/// A use of a tensor in the Unified Buffer.
struct Use {
  pipe_t pipe;
  bool writes;
};

/// Each launch gets new global memory, which stays until the next.
class Mistakes : public ::testing::Test {
 protected:
  /// The faulty kernel's first report must be of `kind`, and have `words` and all blamed lines.
  /// That run must be repeatable. The corrected kernel, which runs last, must get no report.
  void Expect(const char* kind, const char* words, const std::function<void(bool faulty)>& kernel,
              int blocks = 1, model::Site caller = model::Site::Here());

  Outcome Run(int blocks, const std::function<void()>& kernel);
  void RunCleanly(int blocks, const std::function<void()>& kernel);

  /// Tries every two uses of one tensor, with and without an order. `use` makes the first or the
  /// second, and is the caller's so that it has the caller's setting of auto-sync.
  void ExpectHazardTable(bool auto_sync, const std::function<void(Use, Floats, int nth)>& use);

  /// The first `count` elements of `y`.
  std::vector<float> Results(int count) const;

  // kLength elements each.
  AscendC::GlobalTensor<float> x;           // 0, 1, 2...
  AscendC::GlobalTensor<float> y;           // Zeros.
  AscendC::GlobalTensor<float> fresh;       // Never written.
  AscendC::GlobalTensor<int32_t> counters;  // Zeros.

 private:
  std::vector<Gm<float>> memory_;
};

}  // namespace foothill::testing
