#include "engine/plan/steps.h"

#include "engine/loop.h"
#include "engine/plan/memory.h"

namespace foothill {

void ElementwiseStep::Choose(const Solution& solution) {
  solution_ = &solution;
  name = call.op->name;
  engine = solution.engine();
  for (Operand& input : call.inputs) ports_.emplace_back(input, Use::kRead, Sharing::kSameElements);
  ports_.emplace_back(call.out, Use::kWrite);
  ports = ports_;
  if (engine == Engine::kCpu) return;
  needs_ = solution.Needs(call);
  for (size_t i = 0; i < needs_.size(); ++i) ports[i].need = &needs_[i];
}

Status ElementwiseStep::Run(const Memory& memory) const {
  if (memory.is_as_planned()) return solution_->Run(call);
  Call located = call;
  for (int i = 0; i < call.inputs.size(); ++i) located.inputs[i] = memory[call.inputs[i]];
  located.out = memory[call.out];
  return solution_->Run(located);
}

std::optional<Frame> ElementwiseStep::frame() const {
  const int free_axes = solution_->FreeAxes(call);
  if (free_axes == 0 && !fuses()) return {};
  return Frame{call.out.shape, free_axes};
}

Status ElementwiseStep::RunOn(Operands operands) const {
  Call located = call;
  std::copy_n(operands.begin(), call.inputs.size(), located.inputs.begin());
  located.out = operands.back();
  return solution_->Run(located);
}

Status CopyStep::Run(const Memory& memory) const {
  return RunOn(std::array{memory[from], memory[to]});
}

Status CopyStep::RunOn(Operands operands) const {
  if (!IsSameView(operands[0], operands[1])) ConvertView(operands[0], via_, operands[1], parts);
  return {};
}

std::optional<Frame> WorkStep::frame() const {
  if (free_axes < 0) return {};
  return Frame{operands_[0].shape, free_axes};
}

void WorkStep::Add(const Operand& operand, Use use, Sharing sharing, const Need* need) {
  Operand& own = *std::construct_at(operands_ + ports.size(), operand);
  std::construct_at(ports.data() + ports.size(), own, use, sharing, need);
  ports = {ports.data(), ports.size() + 1};
}

Status WorkStep::Run(const Memory& memory) const {
  if (memory.is_as_planned()) return RunOn({operands_, ports.size()});
  std::vector<Operand> located;
  located.reserve(ports.size());
  for (const Port& port : ports) located.push_back(memory[*port.operand]);
  return RunOn(located);
}

}  // namespace foothill
