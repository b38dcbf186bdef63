#include "engine/fusion/schedule.h"

#include <algorithm>
#include <iterator>

namespace foothill {
namespace {

/// A temporary costs a store and some loads, about as much as this many additions.
constexpr int kCostOfHoisting = 8;

/// And a loop costs as much as this many to set up.
constexpr int kCostOfSweep = 1024;

constexpr int kHighCost = 1 << 16;
constexpr int kRounds = 4;

/// How far back to look for a loop that can take on one more result.
constexpr int kSweepsSearched = 16;

std::vector<NodeId> Union(const std::vector<NodeId>& a, const std::vector<NodeId>& b) {
  std::vector<NodeId> both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

}  // namespace

void Schedule::Make(Fusing fusing) {
  const auto is_call = [](const Dataflow::Node& node) { return node.call != nullptr; };
  const bool fuse = fusing != Fusing::kNothing;
  const bool is_one =
      fusing == Fusing::kSeveralCalls && std::ranges::count_if(flow_.nodes, is_call) == 1;
  nodes_ = std::vector<Node>(flow_.size());
  CountUses();
  for (NodeId id = 0; id < flow_.size(); ++id) {
    nodes_[id].extent = flow_[id].operand.Distinct().shape;
    if (nodes_[id].uses == 0 || !flow_[id].call) continue;
    PlanCall(id, fuse && (!is_one || nodes_[id].direct_output == Sweep::kTemporary));
  }
  ChooseTemporaries();
  if (fusing != Fusing::kEverything) HoistWhatPays();

  // New temporaries regroup the sweeps, and so may leave other values shared.
  MakeSweeps();
  for (int round = 0; round < kRounds && StoreWhatSweepsShare(); ++round) MakeSweeps();
}

void Schedule::MakeSweeps() {
  sweeps_.clear();
  for (NodeId id = 0; id < flow_.size(); ++id) FindLeaves(id);
  for (NodeId id = 0; id < flow_.size(); ++id) {
    Node& node = nodes_[id];
    if (!node.stored) continue;
    if (node.fused) {
      node.sweep = Place(node.extent, node.leaves, {id, Sweep::kTemporary});
    } else {
      node.sweep = static_cast<int>(sweeps_.size());
      sweeps_.push_back({node.extent, false, node.leaves, {{id, node.direct_output}}});
    }
  }
  for (int index = 0; const Dataflow::Write& output : flow_.outputs) {
    const Node& node = nodes_[output.node];
    if (node.fused || node.direct_output != index) {
      Place(output.to.shape, LeavesOf(output.node), {output.node, index});
    }
    ++index;
  }
}

/// Returns whether it stored anything.
bool Schedule::StoreWhatSweepsShare() {
  constexpr int kNone = -1;
  constexpr int kSeveral = -2;
  std::vector<int> computed_in(nodes_.size(), kNone);
  const auto need = [&](NodeId id, int sweep) {
    computed_in[id] = computed_in[id] == kNone || computed_in[id] == sweep ? sweep : kSeveral;
  };
  auto count = static_cast<int>(sweeps_.size());
  for (int sweep = 0; sweep < count; ++sweep) {
    for (const Sweep::Result result : sweeps_[sweep].results) need(result.node, sweep);
  }
  for (NodeId id = flow_.size() - 1; id >= 0; --id) {
    Node& node = nodes_[id];
    if (!node.stored && computed_in[id] == kSeveral && node.cost > kCostOfHoisting) {
      node.stored = true;
      node.sweep = count++;
    }
    if (!node.stored && computed_in[id] == kNone) continue;
    for (const NodeId operand : node.operands)
      need(operand, node.stored ? node.sweep : computed_in[id]);
  }
  return count > std::ssize(sweeps_);
}

void Schedule::CountUses() {
  for (int index = 0; const Dataflow::Write& output : flow_.outputs) {
    const View& own = flow_[output.node].operand;
    ++nodes_[output.node].uses;
    if (own.dtype == output.to.dtype && own.shape == output.to.shape) {
      nodes_[output.node].direct_output = index;
    }
    ++index;
  }
  for (NodeId id = flow_.size() - 1; id >= 0; --id) {
    if (nodes_[id].uses != 1 || !flow_[id].call) nodes_[id].direct_output = Sweep::kTemporary;
    if (nodes_[id].uses == 0 || !flow_[id].call) continue;
    for (const NodeId input : flow_[id].inputs) {
      if (input != Dataflow::kNoNode) ++nodes_[input].uses;
    }
  }
}

void Schedule::PlanCall(NodeId id, bool fuse) {
  Node& node = nodes_[id];
  Call call = *flow_[id].call;
  if (node.direct_output != Sweep::kTemporary) call.out = flow_.outputs[node.direct_output].to;
  node.solution = FindSolution({call.op, call.dtype, call.out.rank(), flow_[id].engine}, &call);
  node.fused = fuse && node.solution->Bind(call, SimdTarget::kBaseline).has_value();

  node.cost = call.op->cost;
  if (node.fused) std::ranges::fill(node.extent, 1);
  for (const NodeId input : flow_[id].inputs) {
    if (input == Dataflow::kNoNode) continue;
    const Node& operand = nodes_[input];
    node.operands.push_back(input);
    node.depth = std::max(node.depth, operand.depth + 1);
    node.cost = std::min(node.cost + operand.cost, kHighCost);
    node.extent = Broadcast(node.extent, operand.extent).value();
  }
}

/// `user` is the shape of the loop that would otherwise compute the value.
void Schedule::HoistIfItPays(NodeId id, const Dims& user) {
  Node& node = nodes_[id];
  const auto own = static_cast<double>(ElementCount(node.extent));
  const double saved = (static_cast<double>(ElementCount(user)) - own) * node.cost;
  if (node.fused && saved > own * kCostOfHoisting + kCostOfSweep) node.stored = true;
}

void Schedule::ChooseTemporaries() {
  for (Node& node : nodes_) {
    if (node.solution == nullptr || node.fused) continue;
    node.stored = true;
    for (const NodeId id : node.operands) {
      if (nodes_[id].solution == nullptr) continue;
      nodes_[id].stored = true;
      nodes_[id].extent = flow_[id].operand.shape;  // Dense, as the call was planned for.
    }
  }
}

void Schedule::HoistWhatPays() {
  for (const Dataflow::Write& output : flow_.outputs) {
    HoistIfItPays(output.node, output.to.shape);
  }
  for (const Node& node : nodes_) {
    for (const NodeId id : node.operands) HoistIfItPays(id, node.extent);
  }
}

std::vector<NodeId> Schedule::LeavesOf(NodeId id) const {
  if (nodes_[id].stored || flow_[id].is_tensor()) return {id};
  return nodes_[id].leaves;
}

/// Stores operands until a loop can take all that is left.
void Schedule::FindLeaves(NodeId id) {
  Node& node = nodes_[id];
  while (true) {
    node.leaves.clear();
    for (const NodeId operand : node.operands) node.leaves = Union(node.leaves, LeavesOf(operand));
    if (node.leaves.size() < kMaxLoopOperands) return;
    const auto leaf_count = [&](NodeId operand) { return LeavesOf(operand).size(); };
    nodes_[std::ranges::max(node.operands, {}, leaf_count)].stored = true;
  }
}

/// Returns the sweep that gives the result.
int Schedule::Place(const Dims& shape, const std::vector<NodeId>& leaves, Sweep::Result result) {
  const auto count = static_cast<int>(sweeps_.size());
  int earliest = std::max(0, count - kSweepsSearched);
  for (const NodeId leaf : leaves) earliest = std::max(earliest, nodes_[leaf].sweep + 1);
  for (int index = count - 1; index >= earliest; --index) {
    Sweep& sweep = sweeps_[index];
    if (!sweep.fused || sweep.shape != shape || sweep.results.size() == kMaxLoopOutputs) continue;
    std::vector<NodeId> all = Union(sweep.leaves, leaves);
    if (all.size() + sweep.results.size() >= kMaxLoopOperands) continue;
    sweep.leaves = std::move(all);
    sweep.results.push_back(result);
    return index;
  }
  sweeps_.push_back({shape, true, leaves, {result}});
  return count;
}

}  // namespace foothill
