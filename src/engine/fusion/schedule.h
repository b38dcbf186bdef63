// Decides which values of a dataflow go to memory, and which loops compute them.
#pragma once

#include <memory>
#include <vector>

#include "engine/fusion/dataflow.h"
#include "engine/registry.h"

namespace foothill {

/// One pass over memory.
struct Sweep {
  struct Result {
    NodeId node;
    int output;  // The dataflow's, or kTemporary.
  };
  static constexpr int kTemporary = -1;

  Dims shape;
  bool fused;                  // Or else it is one call, as it would run alone.
  std::vector<NodeId> leaves;  // The tensors and temporaries that it reads, in order.
  std::vector<Result> results;
};

enum class Fusing : uint8_t {
  kNothing,       // Every call is a sweep of its own.
  kSeveralCalls,  // One call that writes an output is left as it is.
  kEverything,    // Even a value that is broadcast later stays in the sweep.
};

class Schedule {
 public:
  explicit Schedule(const Dataflow& flow) : flow_(flow) {}

  void Make(Fusing fusing);

  const std::vector<Sweep>& sweeps() const { return sweeps_; }

  /// Of a call that some output needs.
  const Solution& solution(NodeId id) const { return *nodes_[id].solution; }

  /// The values that a call reads, scalars aside.
  const InlineVector<NodeId, Call::kMaxInputs>& operands(NodeId id) const {
    return nodes_[id].operands;
  }

  /// The longest chain of calls that ends in the value.
  int depth(NodeId id) const { return nodes_[id].depth; }

 private:
  struct Node {
    int uses = 0;
    const Solution* solution = nullptr;
    InlineVector<NodeId, Call::kMaxInputs> operands;
    bool fused = false;
    int depth = 0;
    int cost = 0;  // With that of all that it is made of.
    Dims extent;   // Its shape, with size 1 on the axes along which it only repeats.
    bool stored = false;
    int direct_output = Sweep::kTemporary;  // That an unfused call writes itself.
    std::vector<NodeId> leaves;             // Of a loop that computes it.
    int sweep = -1;                         // That stores it.
  };

  void CountUses();
  void PlanCall(NodeId id, bool fuse);
  void HoistIfItPays(NodeId id, const Dims& user);
  void ChooseTemporaries();
  void HoistWhatPays();
  void MakeSweeps();
  bool StoreWhatSweepsShare();
  std::vector<NodeId> LeavesOf(NodeId id) const;
  void FindLeaves(NodeId id);
  int Place(const Dims& shape, const std::vector<NodeId>& leaves, Sweep::Result result);

  const Dataflow& flow_;
  std::vector<Node> nodes_;  // By value.
  std::vector<Sweep> sweeps_;
};

}  // namespace foothill
