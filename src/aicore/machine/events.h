// What the model tells those who listen. It never asks them anything.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "aicore/machine/pipes.h"
#include "aicore/machine/range_map.h"
#include "model/site.h"
#include "model/sync.h"

namespace foothill::aicore {

class Core;
class Grid;
using model::Atomic;
using model::Site;

/// "file:line".
std::string ToString(const Site& site);

/// One call in a kernel.
struct Origin {
  bool operator==(const Origin& other) const {
    return name == other.name && site.line == other.site.line && site.file == other.site.file;
  }

  const char* name = nullptr;
  Site site = {"", 0, true};
  Pipe pipe = kScalar;
  bool pipe_confirmed = true;
};

struct LocalAccess {
  Range bytes;
  uint32_t buffer;
  bool writes;
  model::Type type;
};

struct GlobalAccess {
  bool writes() const { return data != nullptr; }

  /// The present contents.
  const std::byte* At(int64_t address) const { return memory + (address - bytes.begin); }

  Range bytes;   // Addresses.
  Range region;  // The allocation or the operator's tensor that they lie in.
  const std::byte* memory;
  const std::byte* data = nullptr;  // What is about to be written.
  Atomic atomic = Atomic::kNone;
};

/// An instruction, before it changes any memory.
struct Issue {
  Origin origin;
  std::span<const LocalAccess> local;
  std::span<const GlobalAccess> global;
  const char* hint;  // A likely cause of trouble with this call, or null.
};

// The next three tell how a local memory's new contents follow from the old. They count bits.

/// All ranges are cut into `lanes` equal parts, and part i of `result` comes from part i of each
/// source. With no source, it comes from outside.
struct Flow {
  /// What a pointer or a register brings may be undefined, and only its bits can show that.
  enum class Unseen : uint8_t { kNo, kMayBeWritten, kWritten };

  Range result;
  std::span<const Range> sources = {};
  int64_t lanes = 1;
  bool adds_to_last = false;  // The lanes depend on these as well as on the last event's.

  /// Lanes whose result is the same whatever some source holds, such as an integer times 0.
  const std::function<bool(int64_t)>* is_constant = nullptr;

  Unseen unseen = Unseen::kNo;
};

/// Each lane of `result` is a copy of the lane at `source_of(lane)`, or a constant if that is
/// negative.
struct Shuffle {
  Range result;
  std::span<const Range> sources;  // Every source lane lies in one of them.
  int64_t lanes;
  const std::function<int64_t(int64_t)>& source_of;
};

/// Each source lane bears on many results, as in a matrix product. `reach(bits, mark)` calls `mark`
/// for the results that those bits of one source bear on.
struct Spread {
  using Mark = std::function<void(Range)>;

  Range result;
  std::span<const Range> sources;
  bool accumulates;  // The results also depend on what they were.
  const std::function<void(size_t source, Range bits, const Mark&)>& reach;
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnIssue(Core& /*core*/, const Issue& /*issue*/) {}
  virtual void OnTimed(Core& /*core*/, const Issue& /*issue*/, Interval /*cycles*/) {}
  virtual void OnFlow(const Origin& /*origin*/, const Flow& /*flow*/) {}
  virtual void OnShuffle(const Origin& /*origin*/, const Shuffle& /*shuffle*/) {}
  virtual void OnSpread(const Origin& /*origin*/, const Spread& /*spread*/) {}

  /// The instruction leaves `bits` with no defined value. `what` names them.
  virtual void OnSpoil(const Origin& /*origin*/, Range /*bits*/, const char* /*what*/) {}

  /// The scalar cache writes back and drops what it has of these addresses.
  virtual void OnFlush(Core& /*core*/, Range /*bytes*/) {}

  /// Only for one that listens to all cores: every block has run without an error.
  virtual void OnFinish(Grid& /*grid*/) {}
};

}  // namespace foothill::aicore
