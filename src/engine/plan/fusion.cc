#include "engine/fusion/compiler.h"
#include "engine/loop.h"
#include "engine/plan/passes.h"
#include "engine/plan/steps.h"

namespace foothill {
namespace {

/// One loop that does the work of several calls.
class FusedStep final : public WorkStep {
 public:
  FusedStep(Plan& plan, const Sweep& sweep, std::unique_ptr<CompiledSweep> compiled)
      : WorkStep(plan, "Fused", sweep.leaves.size() + sweep.results.size()),
        compiled_(std::move(compiled)) {}

  std::optional<Frame> frame() const override {
    const View& out = *ports.back().operand;
    return Frame{out.shape, out.rank()};
  }

  Status RunOn(Operands operands) const override {
    const auto& [program, cost] = *compiled_;
    Loop loop(operands.back().shape, program.kernel(),
              {.cost = cost, .parts = parts, .attributes = &program.attributes()});
    for (const View& operand : operands) loop.Add(operand);
    loop.Run();
    return {};
  }

 private:
  std::unique_ptr<CompiledSweep> compiled_;
};

bool IsWhole(const Operand& operand) {
  return IsSameView(operand, *operand.value) || operand.value->count() == 1;
}

/// Steps in a row, whose order follows from their dataflow alone.
class Fuser {
 public:
  explicit Fuser(Planner& planner) : planner_(planner) {}

  /// False if the step must wait for those so far, or is not element-wise.
  bool Add(const Step& step) {
    const auto* elementwise = dynamic_cast<const ElementwiseStep*>(&step);
    const auto* copy = dynamic_cast<const CopyStep*>(&step);
    if (copy == nullptr && elementwise == nullptr) return false;
    const Operand& out = *step.ports.back().operand;
    if (copy == nullptr && (out.value->origin != Value::Origin::kTemporary || !IsWhole(out))) {
      return false;
    }
    const auto may_read = [&](const Port& port) {
      const auto found = nodes_.find(port.operand->value);
      return found == nodes_.end() || (found->second != Dataflow::kNoNode &&
                                       (!flow_[found->second].call || IsWhole(*port.operand)));
    };
    if (nodes_.contains(out.value) || !std::ranges::all_of(step.ports, may_read)) return false;

    if (copy != nullptr) {
      flow_.outputs.push_back({NodeOf(copy->from), out});
      nodes_[out.value] = Dataflow::kNoNode;
      return true;
    }
    Dataflow::Node node{out, &elementwise->call, elementwise->preferred};
    for (const Operand& input : node.call->inputs) {
      node.inputs.push_back(input.scalar ? Dataflow::kNoNode : NodeOf(input));
    }
    nodes_[out.value] = flow_.Add(node);
    return true;
  }

  /// Appends steps that do the same at `link`, and gives the link after them. The step at index
  /// `end` and those after it get the results that they read.
  Step** Emit(Step** link, int stage, int end) {
    for (NodeId id = 0; id < flow_.size(); ++id) {
      const Operand& result = flow_[id].operand;
      if (flow_[id].call && result.value->last_step >= end) flow_.outputs.push_back({id, result});
    }
    Schedule schedule(flow_);
    std::vector<std::unique_ptr<CompiledSweep>> compiled;
    for (const Fusing fusing : {Fusing::kSeveralCalls, Fusing::kNothing}) {
      schedule.Make(fusing);
      if (CompileAll(schedule, compiled)) break;
    }
    for (size_t i = 0; const Sweep& sweep : schedule.sweeps()) {
      Step& step = sweep.fused ? Fused(sweep, std::move(compiled[i])) : Alone(schedule, sweep);
      ++i;
      step.stage = stage;
      *std::exchange(link, &step.next) = &step;
    }
    return link;
  }

 private:
  NodeId NodeOf(const Operand& input) {
    if (input.value == nullptr) return flow_.Add({input});
    const auto [entry, is_new] = nodes_.try_emplace(input.value);
    const bool is_known =
        !is_new && (flow_[entry->second].call || IsSameView(flow_[entry->second].operand, input));
    return is_known ? entry->second : entry->second = flow_.Add({input});
  }

  bool CompileAll(const Schedule& schedule,
                  std::vector<std::unique_ptr<CompiledSweep>>& all) const {
    all.clear();
    for (const Sweep& sweep : schedule.sweeps()) {
      all.push_back(sweep.fused ? Compile(flow_, schedule, sweep) : nullptr);
      if (sweep.fused && all.back() == nullptr) return false;
    }
    return true;
  }

  const Operand& Source(NodeId id) const {
    return flow_[id].call ? *stored_.at(id) : flow_[id].operand;
  }

  const Operand& Destination(const Sweep& sweep, Sweep::Result result) {
    if (result.output != Sweep::kTemporary) return flow_.outputs[result.output].to;
    return *(stored_[result.node] =
                 &planner_.Temporary(flow_[result.node].operand.dtype, sweep.shape));
  }

  Step& Fused(const Sweep& sweep, std::unique_ptr<CompiledSweep> compiled) {
    auto& step = planner_.plan().Make<FusedStep>(planner_.plan(), sweep, std::move(compiled));
    for (const NodeId leaf : sweep.leaves)
      step.Add(Source(leaf), Use::kRead, Sharing::kSameElements);
    for (const Sweep::Result result : sweep.results) {
      step.Add(Destination(sweep, result), Use::kWrite, Sharing::kNever);
    }
    return step;
  }

  Step& Alone(const Schedule& schedule, const Sweep& sweep) {
    const NodeId id = sweep.results[0].node;
    auto& step = planner_.plan().Make<ElementwiseStep>(*flow_[id].call->op, flow_[id].engine);
    step.call = *flow_[id].call;
    for (int i = 0; Operand & input : step.call.inputs) {
      const NodeId source = flow_[id].inputs[i++];
      if (source == Dataflow::kNoNode) continue;
      input.data = Source(source).data;  // It is as dense as the call was planned for.
      input.value = Source(source).value;
    }
    step.call.out = Destination(sweep, sweep.results[0]);
    step.Choose(schedule.solution(id));
    return step;
  }

  Planner& planner_;
  Dataflow flow_;
  std::map<const Value*, NodeId> nodes_;  // What is read or written. A copy's target has no node.
  std::map<NodeId, const Operand*> stored_;
};

}  // namespace

void FuseSteps(Planner& planner) {
  FindLastSteps(planner.plan());
  int index = 0;
  for (Step** link = &planner.plan().steps; *link != nullptr;) {
    Step& first = **link;
    Fuser fuser(planner);
    Step* rest = &first;
    int count = 0;
    while (rest != nullptr && rest->stage == first.stage && fuser.Add(*rest)) {
      rest = rest->next;
      ++count;
    }
    index += std::max(count, 1);
    if (count < 2) {
      link = &first.next;
    } else {
      link = fuser.Emit(link, first.stage, index);
      *link = rest;
    }
  }
}

}  // namespace foothill
