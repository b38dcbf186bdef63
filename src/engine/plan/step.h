#pragma once

#include "core/overlap.h"
#include "engine/operand.h"
#include "runtime/settings.h"

namespace foothill {

class Memory;

enum class Use : uint8_t { kRead, kWrite, kUpdate };

/// When a step can read an operand that it also writes.
enum class Sharing : uint8_t {
  kNever,
  kSameView,
  kSameElements,  // Even in another dtype of that size.
};

/// One operand of a step. The passes see and change steps only through these.
struct Port {
  Port(Operand& own, Use how, Sharing shares = Sharing::kNever, const Need* form = nullptr)
      : operand(&own), need(form), use(how), sharing(shares) {}

  bool writes() const { return use != Use::kRead; }

  Operand* operand;
  const Need* need;  // Null if any view will do.
  Use use;
  Sharing sharing;

  // Once the plan is finished:
  Port* next_use = nullptr;  // Of the same value.
  bool is_empty = false;
  ByteSpan span = {};
};

/// How a step could be cut into smaller ones. What it reads broadcasts to `shape`, and what it
/// writes starts with the free axes.
struct Frame {
  Dims shape;
  int free_axes;  // How many, from the first on. No result depends on another index along them.
};

/// A piece of work, with any number of inputs and outputs.
class Step {
 public:
  explicit Step(const char* called) : name(called) {}
  virtual ~Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

  /// No input overlaps an output, unless its port allows that. A step that fails writes nothing.
  virtual Status Run(const Memory& memory) const = 0;

  /// Only a step that cannot fail, and has no effect but on what it writes, has one.
  virtual std::optional<Frame> frame() const { return {}; }

  /// Runs such a step on one operand for each port: all of it, or a cut along free axes.
  virtual Status RunOn(Operands /*operands*/) const { return {}; }

  const char* name;       // For the profile, which leaves out a step with none.
  std::span<Port> ports;  // Those that write come last.
  Engine engine = Engine::kCpu;
  bool runs_if_empty = false;      // Or else it is skipped if all that it writes is empty.
  Guarded guarded = Guarded::kNo;  // The copies that are made for it.
  int stage = 0;                   // See Planner::EndStage.
  int64_t parts = 1;               // See LoopOptions.
  Step* next = nullptr;

 private:
  friend class Plan;
  Step* made_before_ = nullptr;
};

}  // namespace foothill
