#include "engine/fusion/schedule.h"

#include <algorithm>
#include <iterator>

namespace foothill {
namespace {

/// A temporary costs a store and some loads, about as much as this many additions.
constexpr int kCostOfHoisting = 8;

/// And a loop costs as much as this many to set up.
constexpr int kCostOfPass = 1024;

constexpr int kHighCost = 1 << 16;
constexpr int kRounds = 4;

/// How far back to look for a loop that can take on one more result.
constexpr int kPassesSearched = 16;

std::vector<ValueId> Union(const std::vector<ValueId>& a, const std::vector<ValueId>& b) {
  std::vector<ValueId> both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

}  // namespace

Status Schedule::Make(Engine engine, bool fuse) {
  nodes_ = std::vector<Node>(expression_.size());
  CountUses();
  for (ValueId id = 0; id < expression_.size(); ++id) {
    nodes_[id].extent = expression_[id].view.Distinct().shape;
    if (nodes_[id].uses > 0 && expression_[id].call) FOOTHILL_TRY(PlanCall(id, engine, fuse));
  }
  ChooseTemporaries();

  // New temporaries regroup the passes, and so may leave other values shared.
  MakePasses();
  for (int round = 0; round < kRounds && StoreWhatPassesShare(); ++round) MakePasses();
  return {};
}

void Schedule::MakePasses() {
  passes_.clear();
  for (ValueId id = 0; id < expression_.size(); ++id) FindLeaves(id);
  for (ValueId id = 0; id < expression_.size(); ++id) {
    Node& node = nodes_[id];
    if (!node.stored) continue;
    if (node.fused) {
      node.pass = Place(node.extent, node.leaves, {id, Pass::kTemporary});
    } else {
      node.pass = static_cast<int>(passes_.size());
      passes_.push_back({node.extent, false, node.leaves, {{id, node.direct_output}}});
    }
  }
  for (int index = 0; const ExpressionOutput& output : expression_.outputs()) {
    const Node& node = nodes_[output.value];
    if (node.fused || node.direct_output != index) {
      Place(output.view.shape, LeavesOf(output.value), {output.value, index});
    }
    ++index;
  }
}

/// Returns whether it stored anything.
bool Schedule::StoreWhatPassesShare() {
  constexpr int kNone = -1;
  constexpr int kSeveral = -2;
  std::vector<int> computed_in(nodes_.size(), kNone);
  const auto need = [&](ValueId id, int pass) {
    computed_in[id] = computed_in[id] == kNone || computed_in[id] == pass ? pass : kSeveral;
  };
  auto count = static_cast<int>(passes_.size());
  for (int pass = 0; pass < count; ++pass) {
    for (const Pass::Result result : passes_[pass].results) need(result.value, pass);
  }
  for (ValueId id = expression_.size() - 1; id >= 0; --id) {
    Node& node = nodes_[id];
    if (!node.stored && computed_in[id] == kSeveral && node.cost > kCostOfHoisting) {
      node.stored = true;
      node.pass = count++;
    }
    if (!node.stored && computed_in[id] == kNone) continue;
    for (const ValueId operand : node.operands)
      need(operand, node.stored ? node.pass : computed_in[id]);
  }
  return count > std::ssize(passes_);
}

void Schedule::CountUses() {
  for (int index = 0; const ExpressionOutput& output : expression_.outputs()) {
    const View& own = expression_[output.value].view;
    ++nodes_[output.value].uses;
    if (own.dtype == output.view.dtype && own.shape == output.view.shape) {
      nodes_[output.value].direct_output = index;
    }
    ++index;
  }
  for (ValueId id = expression_.size() - 1; id >= 0; --id) {
    if (nodes_[id].uses != 1 || !expression_[id].call) nodes_[id].direct_output = Pass::kTemporary;
    if (nodes_[id].uses == 0 || !expression_[id].call) continue;
    for (const Operand& input : expression_[id].call->inputs) ++nodes_[input.source].uses;
  }
}

Status Schedule::PlanCall(ValueId id, Engine engine, bool fuse) {
  Node& node = nodes_[id];
  const Call& given = *expression_[id].call;
  node.plan = std::make_unique<Plan>(*given.op);
  Call& call = node.plan->call();
  call = given;
  if (node.direct_output != Pass::kTemporary) {
    call.out = expression_.outputs()[node.direct_output].view;
  }
  FOOTHILL_TRY(node.plan->Prepare(engine));

  node.fused = fuse && node.plan->solution().Bind(call, SimdTarget::kBaseline).has_value();
  node.cost = call.op->cost;
  if (node.fused) std::ranges::fill(node.extent, 1);
  for (const Operand& input : call.inputs) {
    if (input.scalar) continue;
    const Node& operand = nodes_[input.source];
    node.operands.push_back(input.source);
    node.depth = std::max(node.depth, operand.depth + 1);
    node.cost = std::min(node.cost + operand.cost, kHighCost);
    node.extent = Broadcast(node.extent, operand.extent).value();
  }
  return {};
}

/// `user` is the shape of the loop that would otherwise compute the value.
void Schedule::HoistIfItPays(ValueId id, const Dims& user) {
  Node& node = nodes_[id];
  const auto own = static_cast<double>(ElementCount(node.extent));
  const double saved = (static_cast<double>(ElementCount(user)) - own) * node.cost;
  if (node.fused && saved > own * kCostOfHoisting + kCostOfPass) node.stored = true;
}

void Schedule::ChooseTemporaries() {
  for (Node& node : nodes_) {
    if (!node.plan || node.fused) continue;
    node.stored = true;
    for (const ValueId id : node.operands) {
      if (!nodes_[id].plan) continue;
      nodes_[id].stored = true;
      nodes_[id].extent = expression_[id].view.shape;  // Dense, as the call was planned for.
    }
  }
  for (const ExpressionOutput& output : expression_.outputs()) {
    HoistIfItPays(output.value, output.view.shape);
  }
  for (const Node& node : nodes_) {
    for (const ValueId id : node.operands) HoistIfItPays(id, node.extent);
  }
}

std::vector<ValueId> Schedule::LeavesOf(ValueId id) const {
  if (nodes_[id].stored || expression_[id].is_tensor()) return {id};
  return nodes_[id].leaves;
}

/// Stores operands until a loop can take all that is left.
void Schedule::FindLeaves(ValueId id) {
  Node& node = nodes_[id];
  while (true) {
    node.leaves.clear();
    for (const ValueId operand : node.operands) node.leaves = Union(node.leaves, LeavesOf(operand));
    if (node.leaves.size() < kMaxLoopOperands) return;
    const auto leaf_count = [&](ValueId operand) { return LeavesOf(operand).size(); };
    nodes_[std::ranges::max(node.operands, {}, leaf_count)].stored = true;
  }
}

/// Returns the pass that gives the result.
int Schedule::Place(const Dims& shape, const std::vector<ValueId>& leaves, Pass::Result result) {
  const auto count = static_cast<int>(passes_.size());
  int earliest = std::max(0, count - kPassesSearched);
  for (const ValueId leaf : leaves) earliest = std::max(earliest, nodes_[leaf].pass + 1);
  for (int index = count - 1; index >= earliest; --index) {
    Pass& pass = passes_[index];
    if (!pass.fused || pass.shape != shape || pass.results.size() == kMaxLoopOutputs) continue;
    std::vector<ValueId> all = Union(pass.leaves, leaves);
    if (all.size() + pass.results.size() >= kMaxLoopOperands) continue;
    pass.leaves = std::move(all);
    pass.results.push_back(result);
    return index;
  }
  passes_.push_back({shape, true, leaves, {result}});
  return count;
}

}  // namespace foothill
