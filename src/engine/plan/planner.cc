#include "engine/plan/planner.h"

#include "engine/plan/passes.h"
#include "engine/plan/steps.h"

namespace foothill {
namespace {

Status CheckDTypes(const Operator& op, Role role, const Given& given) {
  const auto* tensor = GivenAs<const Operand*>(given);
  const DTypeSet dtypes = role == Role::kIndex       ? DTypeSet{DType::kInt32, DType::kInt64}
                          : role == Role::kCondition ? kConditionDTypes
                                                     : op.dtypes;
  for (const Operand& input : tensor != nullptr ? Operands(tensor, 1) : GivenAs<Operands>(given)) {
    FOOTHILL_TRY(CheckDType(input, dtypes));
  }
  return {};
}

/// Shapes that do not broadcast are left for the operator's check to name.
Dims BroadcastShape(const Call& call) {
  Dims shape;
  for (const Operand& input : call.inputs) shape = Broadcast(shape, input.shape).value_or(shape);
  return shape;
}

/// Gives `out` the result that the operator would choose.
Status InferResult(Call trial, Output& out) {
  trial.out = out.Showing(View::Contiguous(nullptr, DType::kFloat, BroadcastShape(trial)));
  // A check finds the result's dtype, and may reshape an input, even if it then objects to the
  // output.
  static_cast<void>(trial.op->check(trial));
  return out.Expect(BroadcastShape(trial), trial.result_dtype);
}

}  // namespace

const Operand& Planner::Constant(const char* name, const Scalar& scalar) {
  auto& constant = plan_.Make<Operand>(name);
  constant.dtype = scalar.dtype();
  constant.scalar = scalar;
  constant.data = plan_.Allocate<std::byte>(SizeOf(constant.dtype));
  scalar.StoreAs(constant.dtype, constant.data);
  return constant;
}

Output& Planner::NewResult() {
  has_temporaries_ = true;
  auto& result = plan_.Make<Output>(*this, "result", Value::Origin::kTemporary);
  result.Open();
  return result;
}

Output& Planner::Temporary(DType dtype, const Dims& shape) {
  Output& temporary = NewResult();
  Require(temporary.Expect(shape, dtype));
  if (!failure_.ok()) temporary.Show(View::Contiguous(temporary.data, dtype, shape));
  return temporary;
}

Status Planner::Call(const Operator& op, const Given* given) {
  if (op.plan == nullptr) return CallElementwise(op, given);
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    FOOTHILL_TRY(CheckDTypes(op, op.parameters[i].role, given[i]));
  }
  const char* const caller = std::exchange(name_, op.name);
  Status status = op.plan(*this, given);
  name_ = caller;
  return status;
}

Status Planner::CallElementwise(const Operator& op, const Given* given) {
  auto& step = plan_.Make<ElementwiseStep>(op, engine_);
  foothill::Call& call = step.call;
  Output* out = nullptr;
  for (const Parameter& parameter : op.parameters) {
    const Given& argument = *given++;
    if (const auto* input = std::get_if<const Operand*>(&argument)) {
      call.inputs.emplace_back(**input).is_condition = parameter.role == Role::kCondition;
    } else if (const auto* number = std::get_if<Scalar>(&argument)) {
      call.attributes.emplace_back(parameter.name, *number);
    } else if (const auto* output = std::get_if<Output*>(&argument)) {
      out = *output;
    }
  }
  if (out == nullptr) return Fail(Fault::kInternal, "{} is declared with no output", op.name);
  if (out->is_open) FOOTHILL_TRY(InferResult(call, *out));
  call.out = *out;
  FOOTHILL_TRY(op.check(call));
  const Solution* solution = FindSolution({call.op, call.dtype, call.out.rank(), engine_}, &call);
  if (solution == nullptr) {
    return Fail(Fault::kInternal, "{} has no solution for {}", call.op->name, NameOf(call.dtype));
  }
  step.Choose(*solution);
  Append(step);
  return {};
}

Operand Planner::Apply(const Operator& op, std::initializer_list<Given> given) {
  Output& result = NewResult();
  AllGiven all;
  for (const Given* next = given.begin(); const Parameter& parameter : op.parameters) {
    all.push_back(parameter.role == Role::kOutput ? Given(&result) : *next++);
  }
  const Engine engine = std::exchange(engine_, Engine::kCpu);
  if (failure_.ok()) failure_ = Call(op, all.begin());
  engine_ = engine;
  return result;
}

Status Planner::Store(const Operand& result, Output& out) {
  FOOTHILL_TRY(std::move(failure_));
  FOOTHILL_TRY(out.Expect(result.shape, result.dtype));
  Copy(result, out);
  return {};
}

void Planner::Copy(const Operand& from, const Operand& to) {
  Append(plan_.Make<CopyStep>(name_, from, to.dtype, to));
}

Operand Planner::Copied(const Operand& from, DType dtype) {
  const Operand copy = Temporary(dtype, from.shape);
  Copy(from, copy);
  return copy;
}

void Planner::Append(Step& step) {
  step.stage = stage_;
  for (const Port& port : step.ports) {
    if (port.writes()) port.operand->value->is_written = true;
    has_needs_ |= port.need != nullptr;
  }
  *std::exchange(last_step_, &step.next) = &step;
}

Status Planner::Finish() {
  FOOTHILL_TRY(Settings::Get().CheckEnvironment());
  FOOTHILL_TRY(std::move(failure_));
  if (has_temporaries_) {
    FeedReductions(*this);
    FuseSteps(*this);
    ForwardResults(plan_);
  }
  if (has_needs_ || engine_ != Engine::kCpu) ConformOperands(*this);
  if (has_temporaries_) {
    GroupRows(*this);
    PlaceTemporaries(plan_);
  }
  FOOTHILL_TRY(std::move(failure_));
  MeasurePorts(plan_);
  int exclusive = 0;
  for (const Value* value = plan_.arguments; value != nullptr; value = value->next_argument) {
    if (!value->is_written) continue;
    FOOTHILL_TRY(CheckWritable(*value));
    exclusive += value->is_exclusive ? 1 : 0;
  }
  plan_.has_exclusive_outputs = exclusive > 1;
  return exclusive > 1 ? CheckOutputs(plan_, false) : Status();
}

}  // namespace foothill
