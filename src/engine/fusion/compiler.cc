#include "engine/fusion/compiler.h"

namespace foothill {
namespace {

class Compiler {
 public:
  Compiler(const Expression& expression, const Schedule& schedule, CompiledPass& compiled)
      : expression_(expression),
        schedule_(schedule),
        program_(compiled.program),
        cost_(compiled.cost) {}

  void AddLeaf(ValueId id) { registers_[id] = program_.AddInput(expression_[id].view.dtype); }

  void AddResult(Pass::Result result) {
    const ExpressionValue& value = expression_[result.value];
    const DType dtype = result.output == Pass::kTemporary
                            ? value.view.dtype
                            : expression_.outputs()[result.output].view.dtype;
    const Program::Register converted =
        value.scalar
            ? program_.AddConstant(*value.scalar, dtype)
            : program_.AddConversion({target_, {value.view.dtype, dtype}}, Compute(result.value));
    program_.AddOutput(converted, Conversion::Copying(target_, dtype).TakeFirst());
  }

 private:
  /// Depth first and the deepest operand first, which keeps few values alive. It does not recurse,
  /// since a chain may be thousands of calls long.
  Program::Register Compute(ValueId root) {
    for (std::vector<ValueId> pending = {root}; !pending.empty();) {
      const ValueId id = pending.back();
      if (registers_.contains(id)) {
        pending.pop_back();
        continue;
      }
      auto operands = schedule_.operands(id);
      operands.sort([&](ValueId a, ValueId b) { return schedule_.depth(a) < schedule_.depth(b); });
      for (const ValueId operand : operands) {
        if (!registers_.contains(operand)) pending.push_back(operand);
      }
      if (pending.back() == id) registers_[id] = AddCall(schedule_.plan(id));
    }
    return registers_.at(root);
  }

  Program::Register AddCall(const Plan& plan) {
    const Call& call = plan.call();
    const BoundKernel bound = plan.solution().Bind(call, target_).value();
    InlineVector<Program::Register, Call::kMaxInputs> inputs;
    for (const Operand& input : call.inputs) {
      inputs.push_back(input.scalar ? program_.AddConstant(*input.scalar, bound.compute())
                                    : program_.AddConversion(bound.ToKernel(input),
                                                             registers_.at(input.source)));
    }
    cost_ += call.op->cost;
    const Program::Register result =
        bound.kernel() == nullptr ? inputs[0]
                                  : program_.AddStep(*bound.kernel(), bound.attributes(), inputs);
    return program_.AddConversion(bound.ToOut(), result);
  }

  const Expression& expression_;
  const Schedule& schedule_;
  Program& program_;
  int& cost_;
  SimdTarget target_ = Settings::Get().simd_target();
  std::map<ValueId, Program::Register> registers_;
};

}  // namespace

std::unique_ptr<CompiledPass> Compile(const Expression& expression, const Schedule& schedule,
                                      const Pass& pass) {
  auto compiled = std::make_unique<CompiledPass>();
  Compiler compiler(expression, schedule, *compiled);
  for (const ValueId leaf : pass.leaves) compiler.AddLeaf(leaf);
  for (const Pass::Result result : pass.results) compiler.AddResult(result);
  return compiled->program.Finish() ? std::move(compiled) : nullptr;
}

}  // namespace foothill
