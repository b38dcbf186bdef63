#pragma once

#include <cstring>
#include <map>

#include "aclnn/aclnn_base.h"
#include "api/boundary.h"
#include "engine/plan/planner.h"
#include "engine/registry.h"
#include "runtime/float_mode.h"

namespace foothill::api {

/// All that a plan follows from, other than addresses. One that grows too long matches nothing.
class PlanKey {
 public:
  explicit PlanKey(const void* source) {
    const Settings& now = Settings::Get();
    Add(reinterpret_cast<intptr_t>(source),
        solution_count << 16 | static_cast<int>(now.engine()) << 8 | int(now.simd_target()));
    if (now.checks() == Checks::kStrict) Spoil();  // They look at each call's own descriptors.
  }

  /// Most words are unused, and copying those would show in the time of a small call.
  PlanKey(const PlanKey& other) : size_(other.size_), hash_(other.hash_) {
    if (is_whole()) std::memmove(words_, other.words_, size_ * sizeof *words_);
  }
  PlanKey& operator=(const PlanKey&) = delete;

  void Add(auto... words) {
    if (size_ + sizeof...(words) > kMostWords) return Spoil();
    ((hash_ = hash_ * 31 + (words_[size_++] = static_cast<uint64_t>(words))), ...);
  }
  void Spoil() { size_ = kMostWords + 1; }

  bool is_whole() const { return size_ <= kMostWords; }
  uint8_t hash() const { return hash_ * 0x9e3779b97f4a7c15 >> 56; }
  bool Matches(const PlanKey& other) const {
    return size_ == other.size_ && std::equal(words_, words_ + size_, other.words_);
  }

 private:
  static constexpr size_t kMostWords = 62;

  size_t size_ = 0;
  uint64_t hash_ = 0;
  uint64_t words_[kMostWords];
};

/// A descriptor that phase one was given.
struct Borrowed {
  const void* handle;
  const char* name;
  bool (*is_alive)(const void* handle);
};

/// What an aclOpExecutor names.
class Executor {
 public:
  static constexpr HandleType kType = {HandleKind::kExecutor, "aclOpExecutor"};

  explicit Executor(const PlanKey& made_from) : key(made_from) {}

  /// Gives new data to every use of the descriptor `tensor`, which may be destroyed by now. If the
  /// plan does not use it, `item` of parameter `index` gets the data.
  Status Rebind(size_t index, size_t item, const void* tensor, void* data);

  /// The same, but `index` counts the tensors of that origin.
  Status Rebind(Value::Origin origin, size_t index, const void* tensor, void* data);

  size_t tensor_parameters = 0;
  bool is_repeatable = false;
  bool may_lack_workspace = false;  // Even under the strict checks, since no device has the call.
  PlanKey key;
  Plan plan;
  std::vector<Borrowed> borrowed;       // Under the strict checks.
  std::shared_ptr<class Draft> draft;   // If a folder's own function has made it.
  std::weak_ptr<struct Keeper> keeper;  // While a graph has the plan.

 private:
  struct Index {
    std::multimap<const void*, Value*> by_descriptor;
    std::multimap<std::pair<size_t, size_t>, Value*> by_place;  // Index and item.
  };

  const Index& TheIndex();

  std::unique_ptr<Index> index_;  // Made for the first Rebind.
};

using OwnedExecutor = decltype(handles<Executor>)::Owned;

/// Takes an executor over when the program is done with it, but a graph is not.
struct Keeper {
  std::optional<OwnedExecutor> executor;
};

/// Gives the descriptors of open outputs what the plan has found.
void DescribeOpenOutputs(const Plan& plan);

/// Executors that have been used up, by the hashes of their keys. Programs repeat their calls, and
/// planning a small one takes as long as running it.
inline constinit decltype(handles<Executor>)::Shelf spent_executors[256];

/// Phase one of any call. `describe(planner, executor)` adds its arguments and steps, and counts
/// the tensor parameters. If a spent plan has the same key, `rebind(plan)` gives it the addresses.
template <class Describe, class Rebind>
Status PlanExecutor(const PlanKey& key, uint64_t* workspace_size, aclOpExecutor** executor,
                    Describe describe, Rebind rebind) {
  FOOTHILL_TRY(CheckNotNull(workspace_size, "workspaceSize"));
  FOOTHILL_TRY(CheckNotNull(executor, "executor"));
  auto made = handles<Executor>.Take(spent_executors[key.hash()]);
  if (made && made->key.Matches(key)) {
    rebind(made->plan);
  } else {
    const DefaultFloatMode mode;
    made = handles<Executor>.Make(key);
    Planner planner(made->plan);
    FOOTHILL_TRY(describe(planner, *made));
    FOOTHILL_TRY(planner.Finish());
    if (made->plan.has_open_outputs) DescribeOpenOutputs(made->plan);
  }
  *workspace_size = made->plan.workspace_bytes;
  *executor = static_cast<aclOpExecutor*>(handles<Executor>.Publish(std::move(made)));
  return {};
}

struct Workspace {
  void* data;
  uint64_t bytes;
};

/// Phase two of any call.
aclnnStatus RunExecutor(CallSite site, Workspace workspace, aclOpExecutor* executor,
                        aclrtStream stream);

}  // namespace foothill::api
