// GetValue and SetValue reach global memory through a cache of each core's own. It writes back
// whole lines, and neither copies nor other cores see into it.
#include <fmt/format.h>

#include "aicore/checkers/checkers.h"

namespace foothill::aicore {
namespace {

Range Lines(Range bytes) {
  return {bytes.begin / kScalarLineBytes * kScalarLineBytes,
          DivideUp(bytes.end, kScalarLineBytes) * kScalarLineBytes};
}

class ScalarCache : public Observer {
 public:
  void OnIssue(Core& core, const Issue& issue) override {
    if (issue.global.empty()) return;
    const std::lock_guard lock(mutex_);
    const bool scalar = issue.origin.pipe == kScalar;
    for (const GlobalAccess& access : issue.global) {
      if (scalar && access.writes()) CheckLine(core, issue.origin, access);
      changes_.clear();
      cached_.ForEach(access.bytes, [&](Range part, const Cached& cached) {
        Check(core, issue.origin, access, part, cached);
      });
      if (scalar) Load(core, issue.origin, access);
      for (const auto& [part, cached] : changes_) cached_.Assign(part, cached);
    }
    if (cached_.size() > kMaxRanges) cached_.clear();
    if (writers_.size() > kMaxRanges) writers_.clear();
  }

  void OnFlush(Core& core, Range bytes) override {
    const std::lock_guard lock(mutex_);
    changes_.clear();
    cached_.ForEach(bytes == kEverything ? bytes : Lines(bytes),
                    [&](Range part, const Cached& cached) {
                      if (cached.block == core.index()) changes_.emplace_back(part, cached);
                    });
    for (const auto& change : changes_) cached_.Erase(change.first);
  }

 private:
  enum class State : uint8_t { kClean, kDirty, kStale };

  /// What the last core to touch some bytes with its scalar unit has of them.
  struct Cached {
    bool operator==(const Cached&) const = default;

    Origin origin;  // If stale, the copy that made it so.
    int64_t block = -1;
    State state = State::kClean;
  };

  struct Writer {
    bool operator==(const Writer&) const = default;

    Origin origin;
    int64_t block = -1;
    int64_t epoch = 0;
  };

  void Load(const Core& core, const Origin& origin, const GlobalAccess& access) {
    cached_.Update(access.bytes, [&](Cached& cached) {
      if (access.writes() || cached.state != State::kDirty) {
        cached = {origin, core.index(), access.writes() ? State::kDirty : State::kClean};
      }
    });
  }

  void Check(Core& core, const Origin& origin, const GlobalAccess& access, Range part,
             const Cached& cached) {
    const bool own = cached.block == core.index();
    const bool scalar = origin.pipe == kScalar;
    const char* title = nullptr;
    if (cached.state == State::kDirty && !(scalar && (own || access.writes()))) {
      title = "bytes that SetValue wrote may still be in the scalar cache";
    } else if (cached.state == State::kStale && scalar && own && !access.writes()) {
      title = "the scalar cache may still have what was there before a copy";
    } else if (!scalar && access.writes()) {
      changes_.emplace_back(part, Cached{origin, cached.block, State::kStale});
    }
    if (title == nullptr) return;
    core.Add({Severity::kWarning,
              "stale-cache",
              title,
              core.grid.Describe(part, access.region),
              {{"write", cached.origin}, {RoleOf(access.writes()), origin}},
              "barriers do not flush that cache",
              "call DataCacheCleanAndInvalid between the two"});
  }

  void CheckLine(Core& core, const Origin& origin, const GlobalAccess& access) {
    const Range line = Lines(access.bytes);
    writers_.ForEach(line, [&](Range /*part*/, const Writer& other) {
      if (other.block == core.index() || core.others.Covers(other.block, kScalar, other.epoch)) {
        return;
      }
      core.Add({Severity::kError,
                "core-race",
                fmt::format("two cores SetValue within one {}-byte line", kScalarLineBytes),
                core.grid.Describe(line, access.region),
                {{"write", other.origin, other.block}, {"write", origin, core.index()}},
                "each core writes the whole line back, so a device loses one of the values",
                "give each core a line of its own, or store with DataCopyPad"});
    });
    writers_.Assign(line, {origin, core.index(), core.pipes.epoch(kScalar)});
  }

  std::mutex mutex_;
  RangeMap<Cached> cached_;
  RangeMap<Writer> writers_;  // By whole lines.
  std::vector<std::pair<Range, Cached>> changes_;
};

}  // namespace

std::unique_ptr<Observer> CheckScalarCache() { return std::make_unique<ScalarCache>(); }

}  // namespace foothill::aicore
