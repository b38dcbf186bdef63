// The kinds of step that the engine itself knows.
#pragma once

#include <array>

#include "engine/plan/plan.h"
#include "engine/registry.h"

namespace foothill {

/// One call of an element-wise operator.
class ElementwiseStep final : public Step {
 public:
  ElementwiseStep(const Operator& op, Engine wanted) : Step(nullptr), call(op), preferred(wanted) {}

  /// For when the call is checked.
  void Choose(const Solution& solution);

  Status Run(const Memory& memory) const override;
  std::optional<Frame> frame() const override;
  Status RunOn(Operands operands) const override;

  /// Whether it does the same to each element, on the CPU.
  bool fuses() const { return solution_->Bind(call, SimdTarget::kBaseline).has_value(); }

  Call call;
  Engine preferred;  // The CPU stands in if that has no solution.

 private:
  const Solution* solution_ = nullptr;
  std::vector<Need> needs_;
  InlineVector<Port, Call::kMaxInputs + 1> ports_;
};

/// Broadcasts `from` to `to`, and converts it to `via` on the way.
class CopyStep final : public Step {
 public:
  CopyStep(const char* called, const Operand& source, DType via, const Operand& target)
      : Step(called), from(source), to(target), via_(via) {
    ports = ports_;
  }

  Status Run(const Memory& memory) const override;
  std::optional<Frame> frame() const override { return Frame{to.shape, to.rank()}; }
  Status RunOn(Operands operands) const override;

  Operand from;
  Operand to;

 private:
  DType via_;
  std::array<Port, 2> ports_ = {{{from, Use::kRead, Sharing::kSameElements}, {to, Use::kWrite}}};
};

/// A step with any number of operands.
class WorkStep : public Step {
 public:
  /// It has room for `count` of them.
  WorkStep(Plan& plan, const char* called, size_t count)
      : Step(called), operands_(plan.Allocate<Operand>(count)) {
    ports = {plan.Allocate<Port>(count), 0};
  }

  void Add(const Operand& operand, Use use, Sharing sharing, const Need* need = nullptr);

  Status Run(const Memory& memory) const final;
  std::optional<Frame> frame() const override;

  /// It gets the operands in the order in which they were added.
  Status RunOn(Operands operands) const override = 0;

  int free_axes = -1;           // Of the first operand, if the step has a frame.
  bool takes_producer = false;  // For its first operand, which is its only input.

 private:
  Operand* operands_;
};

}  // namespace foothill
