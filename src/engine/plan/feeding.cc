#include <map>
#include <ranges>
#include <unordered_map>

#include "engine/fusion/producer.h"
#include "engine/plan/passes.h"
#include "engine/plan/steps.h"

namespace foothill {
namespace {

/// A smaller input costs less to store than to plan for.
constexpr int64_t kFewestFed = 256;

/// A value that others need too is computed again if that takes at most this many additions.
constexpr int kMostRepeatedCost = 4;

/// A reduction, with the leaves of the sweep that computes its input in the place of that.
class FedStep final : public WorkStep {
 public:
  FedStep(Plan& plan, const WorkStep& reduction, const Dataflow& flow, const Sweep& sweep,
          std::unique_ptr<CompiledSweep> values, std::unique_ptr<CompiledSweep> sum)
      : WorkStep(plan, "Fused", sweep.leaves.size() + reduction.ports.size() - 1),
        reduction_(reduction),
        leaves_(sweep.leaves.size()),
        values_(std::move(values)),
        sum_(std::move(sum)) {
    for (const NodeId leaf : sweep.leaves) Add(flow[leaf].operand, Use::kRead, Sharing::kNever);
    for (const Port& out : reduction.ports.subspan(1)) {
      Add(*out.operand, out.use, out.sharing, out.need);
    }
    stage = reduction.stage;
    next = reduction.next;
  }

  std::optional<Frame> frame() const override { return reduction_.frame(); }

  Status RunOn(Operands operands) const override {
    InlineVector<Operand, kMaxLoopOutputs> own = {*reduction_.ports[0].operand};
    for (const Operand& out : operands.subspan(leaves_)) own.push_back(out);
    std::copy_n(own[1].shape.begin(), reduction_.free_axes, own[0].shape.begin());
    own[0].Show(own[0].Reshaped(own[0].shape));
    const Producer producer(own[0], operands.first(leaves_), *values_, sum_.get());
    own[0].producer = &producer;
    return reduction_.RunOn(own);
  }

 private:
  const WorkStep& reduction_;
  size_t leaves_;
  std::unique_ptr<CompiledSweep> values_;
  std::unique_ptr<CompiledSweep> sum_;
};

bool IsTemporary(const Operand& operand) {
  return operand.value != nullptr && operand.value->origin == Value::Origin::kTemporary;
}

class Feeder {
 public:
  explicit Feeder(Plan& plan) : plan_(plan) {}

  void Run() {
    DropUnneededSteps();
    int index = 0;
    for (Step** link = &plan_.steps; *link != nullptr; link = &(*link)->next, ++index) {
      if (const auto* elementwise = dynamic_cast<const ElementwiseStep*>(*link)) {
        Note(*elementwise, index);
      } else if (const auto* work = dynamic_cast<const WorkStep*>(*link)) {
        if (work->takes_producer) Feed(*work, *link);
      }
    }
    if (has_fed_) DropUnneededSteps();
  }

 private:
  struct Uses {
    int reads = 0;
    int writes = 0;
    const ElementwiseStep* maker = nullptr;  // If it could as well run later.
    int index = 0;                           // Of that step.
    int cost = 0;                            // With that of all that it is made of.
  };

  /// And counts the uses of each value by the rest.
  void DropUnneededSteps() {
    uses_.clear();
    std::vector<Step*> steps;
    for (Step* step = plan_.steps; step != nullptr; step = step->next) steps.push_back(step);
    plan_.steps = nullptr;
    for (Step* last : std::views::reverse(steps)) {
      Step& step = *last;
      const auto is_needed = [&](const Port& port) {
        return port.writes() &&
               (!IsTemporary(*port.operand) || uses_[port.operand->value].reads > 0);
      };
      if (std::ranges::none_of(step.ports, is_needed) && step.frame()) continue;
      for (const Port& port : step.ports) {
        Uses& uses = uses_[port.operand->value];
        uses.reads += port.use != Use::kWrite ? 1 : 0;
        uses.writes += port.writes() ? 1 : 0;
      }
      step.next = std::exchange(plan_.steps, &step);
    }
  }

  void Note(const ElementwiseStep& step, int index) {
    const auto never_changes = [&](const Port& port) {
      return uses_[port.operand->value].writes == (IsTemporary(*port.operand) ? 1 : 0);
    };
    const Operand& out = step.call.out;
    if (!IsTemporary(out) || !IsSameView(out, *out.value) || !step.fuses()) return;
    if (!std::ranges::all_of(step.ports, never_changes)) return;
    int cost = step.call.op->cost;
    for (const Operand& input : step.call.inputs) {
      if (const Uses* made = MadeFor(input, step)) cost += made->cost;
    }
    Uses& uses = uses_[out.value];
    uses = {uses.reads, uses.writes, &step, index, std::min(cost, kMostRepeatedCost + 1)};
  }

  /// Null unless `reader` could compute the operand itself.
  const Uses* MadeFor(const Operand& operand, const Step& reader) {
    const Uses& uses = uses_[operand.value];
    const bool could = uses.maker != nullptr && uses.maker->stage == reader.stage &&
                       IsSameView(operand, *operand.value);
    return could ? &uses : nullptr;
  }

  /// The steps that a reduction should take over, by their indices.
  std::map<int, const ElementwiseStep*> StepsFor(const Step& reduction) {
    std::map<int, const ElementwiseStep*> taken;
    std::map<int, std::pair<const Uses*, int>> pending;  // With its reads by steps that will go.
    const auto read = [&](const Operand& operand, bool reader_goes) {
      const Uses* made = MadeFor(operand, reduction);
      // A value that is broadcast is better computed once.
      if (made == nullptr || operand.count() < reduction.ports[0].operand->count()) return;
      pending.try_emplace(made->index, made, 0).first->second.second += reader_goes ? 1 : 0;
    };
    for (read(*reduction.ports[0].operand, true); !pending.empty();) {
      const auto [made, reads] = pending.extract(std::prev(pending.end())).mapped();
      if (reads < made->reads && made->cost > kMostRepeatedCost) continue;
      taken[made->index] = made->maker;
      for (const Operand& input : made->maker->call.inputs) read(input, reads == made->reads);
    }
    return taken;
  }

  void Feed(const WorkStep& reduction, Step*& link) {
    const Operand& input = *reduction.ports[0].operand;
    if (input.count() < kFewestFed) return;
    Dataflow flow;
    std::multimap<const Value*, NodeId> nodes;
    const auto node_of = [&](const Operand& operand) {
      for (auto [known, end] = nodes.equal_range(operand.value); known != end; ++known) {
        if (IsSameView(flow[known->second].operand, operand)) return known->second;
      }
      return nodes.emplace(operand.value, flow.Add({operand}))->second;
    };
    for (const auto& [index, step] : StepsFor(reduction)) {
      Dataflow::Node node{step->call.out, &step->call, step->preferred};
      for (const Operand& own : step->call.inputs) {
        node.inputs.push_back(own.scalar ? Dataflow::kNoNode : node_of(own));
      }
      nodes.emplace(step->call.out.value, flow.Add(node));
    }
    if (flow.size() == 0) return;
    flow.outputs.push_back({flow.size() - 1, input});

    Schedule schedule(flow);
    schedule.Make(Fusing::kEverything);
    const Sweep& sweep = schedule.sweeps().back();
    if (schedule.sweeps().size() > 1 || !sweep.fused) return;
    auto values = Compile(flow, schedule, sweep);
    if (values == nullptr) return;
    link = &plan_.Make<FedStep>(plan_, reduction, flow, sweep, std::move(values),
                                CompileSum(flow, schedule, sweep));
    has_fed_ = true;
  }

  Plan& plan_;
  std::unordered_map<const Value*, Uses> uses_;
  bool has_fed_ = false;
};

}  // namespace

void FeedReductions(Planner& planner) {
  for (const Step* step = planner.plan().steps; step != nullptr; step = step->next) {
    if (dynamic_cast<const WorkStep*>(step) != nullptr) return Feeder(planner.plan()).Run();
  }
}

}  // namespace foothill
