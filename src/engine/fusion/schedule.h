// Decides which values of an expression go to memory, and which loops compute them.
#pragma once

#include <memory>
#include <vector>

#include "engine/fusion/expression.h"
#include "engine/plan.h"

namespace foothill {

/// One pass over memory.
struct Pass {
  struct Result {
    ValueId value;
    int output;  // The expression's, or kTemporary.
  };
  static constexpr int kTemporary = -1;

  Dims shape;
  bool fused;                   // Or else it is one call, as it would run alone.
  std::vector<ValueId> leaves;  // The tensors and temporaries that it reads, in order.
  std::vector<Result> results;
};

class Schedule {
 public:
  explicit Schedule(const Expression& expression) : expression_(expression) {}

  /// Without `fuse`, every call is a pass of its own.
  Status Make(Engine engine, bool fuse);

  const std::vector<Pass>& passes() const { return passes_; }

  /// Of a call that some output needs.
  const Plan& plan(ValueId id) const { return *nodes_[id].plan; }

  /// The values that a call reads, scalars aside.
  const InlineVector<ValueId, Call::kMaxInputs>& operands(ValueId id) const {
    return nodes_[id].operands;
  }

  /// The longest chain of calls that ends in the value.
  int depth(ValueId id) const { return nodes_[id].depth; }

 private:
  struct Node {
    int uses = 0;
    std::unique_ptr<Plan> plan;
    InlineVector<ValueId, Call::kMaxInputs> operands;
    bool fused = false;
    int depth = 0;
    int cost = 0;  // With that of all that it is made of.
    Dims extent;   // Its shape, with size 1 on the axes along which it only repeats.
    bool stored = false;
    int direct_output = Pass::kTemporary;  // That an unfused call writes itself.
    std::vector<ValueId> leaves;           // Of a loop that computes it.
    int pass = -1;                         // That stores it.
  };

  void CountUses();
  Status PlanCall(ValueId id, Engine engine, bool fuse);
  void HoistIfItPays(ValueId id, const Dims& user);
  void ChooseTemporaries();
  void MakePasses();
  bool StoreWhatPassesShare();
  std::vector<ValueId> LeavesOf(ValueId id) const;
  void FindLeaves(ValueId id);
  int Place(const Dims& shape, const std::vector<ValueId>& leaves, Pass::Result result);

  const Expression& expression_;
  std::vector<Node> nodes_;  // By value.
  std::vector<Pass> passes_;
};

}  // namespace foothill
