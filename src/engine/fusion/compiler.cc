#include "engine/fusion/compiler.h"

#include "engine/fusion/machine_code.h"

namespace foothill {
namespace {

/// Below this many elements, even finding code that was generated before takes longer than it
/// saves.
constexpr int64_t kFewestForCode = 1024;

Primitive PrimitiveOf(const Call& call, const BoundKernel& bound) {
  const Primitive primitive = call.op->primitive;
  const bool is_logical = primitive >= Primitive::kAnd && primitive <= Primitive::kNot;
  const DTypeSet dtypes =
      is_logical ? DTypeSet{DType::kBool} : DTypeSet{DType::kFloat, DType::kDouble};
  return dtypes.contains(bound.compute()) ? primitive : Primitive::kNone;
}

class Compiler {
 public:
  Compiler(const Dataflow& flow, const Schedule& schedule, CompiledSweep& compiled)
      : flow_(flow), schedule_(schedule), program_(compiled.program), cost_(compiled.cost) {}

  void AddLeaf(NodeId id) { registers_[id] = program_.AddInput(flow_[id].operand.dtype); }

  void AddResult(Sweep::Result result) {
    const Operand& value = flow_[result.node].operand;
    const DType dtype =
        result.output == Sweep::kTemporary ? value.dtype : flow_.outputs[result.output].to.dtype;
    const Program::Register converted =
        value.scalar
            ? program_.AddConstant(*value.scalar, dtype)
            : program_.AddConversion({target_, {value.dtype, dtype}}, Compute(result.node));
    program_.AddOutput(converted, Conversion::Copying(target_, dtype).TakeFirst());
  }

  void AddSum(NodeId id) { program_.AddSum(Compute(id)); }

  bool Finish(const Sweep& sweep) {
    return program_.Finish(CanGenerateFor(target_) &&
                           SaturatedCount(sweep.shape) >= kFewestForCode);
  }

 private:
  /// Depth first and the deepest operand first, which keeps few values alive. It does not recurse,
  /// since a chain may be thousands of calls long.
  Program::Register Compute(NodeId root) {
    for (std::vector<NodeId> pending = {root}; !pending.empty();) {
      const NodeId id = pending.back();
      if (registers_.contains(id)) {
        pending.pop_back();
        continue;
      }
      auto operands = schedule_.operands(id);
      operands.sort([&](NodeId a, NodeId b) { return schedule_.depth(a) < schedule_.depth(b); });
      for (const NodeId operand : operands) {
        if (!registers_.contains(operand)) pending.push_back(operand);
      }
      if (pending.back() == id) registers_[id] = AddCall(id);
    }
    return registers_.at(root);
  }

  Program::Register AddCall(NodeId id) {
    const Call& call = *flow_[id].call;
    const BoundKernel bound = schedule_.solution(id).Bind(call, target_).value();
    InlineVector<Program::Register, Call::kMaxInputs> inputs;
    for (const Operand& input : call.inputs) {
      const NodeId source = flow_[id].inputs[inputs.size()];
      inputs.push_back(input.scalar
                           ? program_.AddConstant(*input.scalar, bound.compute())
                           : program_.AddConversion(bound.ToKernel(input), registers_.at(source)));
    }
    cost_ += call.op->cost;
    const Program::Register result = bound.kernel() == nullptr
                                         ? inputs[0]
                                         : program_.AddStep(*bound.kernel(), bound.attributes(),
                                                            inputs, PrimitiveOf(call, bound));
    return program_.AddConversion(bound.ToOut(), result);
  }

  const Dataflow& flow_;
  const Schedule& schedule_;
  Program& program_;
  int& cost_;
  SimdTarget target_ = Settings::Get().simd_target();
  std::map<NodeId, Program::Register> registers_;
};

}  // namespace

std::unique_ptr<CompiledSweep> Compile(const Dataflow& flow, const Schedule& schedule,
                                       const Sweep& sweep) {
  auto compiled = std::make_unique<CompiledSweep>();
  Compiler compiler(flow, schedule, *compiled);
  for (const NodeId leaf : sweep.leaves) compiler.AddLeaf(leaf);
  for (const Sweep::Result result : sweep.results) compiler.AddResult(result);
  return compiler.Finish(sweep) ? std::move(compiled) : nullptr;
}

std::unique_ptr<CompiledSweep> CompileSum(const Dataflow& flow, const Schedule& schedule,
                                          const Sweep& sweep) {
  const NodeId result = sweep.results[0].node;
  if (!DTypeSet{DType::kFloat, DType::kDouble}.contains(flow[result].operand.dtype)) return nullptr;
  auto compiled = std::make_unique<CompiledSweep>();
  Compiler compiler(flow, schedule, *compiled);
  for (const NodeId leaf : sweep.leaves) compiler.AddLeaf(leaf);
  compiler.AddSum(result);
  return compiler.Finish(sweep) ? std::move(compiled) : nullptr;
}

}  // namespace foothill
