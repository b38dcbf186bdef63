#include "engine/fusion/expression.h"

#include "engine/checks.h"
#include "engine/plan.h"

namespace foothill {
namespace {

void AppendBytes(std::string& key, const auto& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void AppendScalar(std::string& key, const Scalar& scalar) {
  std::byte element[sizeof(Complex<double>)] = {};
  scalar.StoreAs(scalar.dtype(), element);
  AppendBytes(key, scalar.dtype());
  AppendBytes(key, element);
}

std::string KeyOf(const Call& call) {
  std::string key = call.op->name;
  for (const Operand& input : call.inputs) key += fmt::format(" {}={}", input.name, input.source);
  for (const Attribute& attribute : call.attributes) AppendScalar(key, attribute.value);
  return key;
}

/// Shapes that do not broadcast are left for the operator's check to name.
Dims ResultShape(const Call& call) {
  Dims shape;
  for (const Operand& input : call.inputs) {
    shape = Broadcast(shape, input.view.shape).value_or(shape);
  }
  return shape;
}

Status CheckSize(const Dims& shape) {
  double count = 1;
  for (const int64_t size : shape) count *= static_cast<double>(size);
  if (count * sizeof(Complex<double>) <= kMaxViewBytes) return {};
  return InvalidParam("a result must have at most 2^52 elements, but has shape {}",
                      ToString(shape));
}

/// Gives `call` the output that its operator would choose.
Status InferOutput(Call& call) {
  const Dims shape = ResultShape(call);
  FOOTHILL_TRY(CheckSize(shape));
  call.out_name = "result";
  call.out = View::Contiguous(nullptr, DType::kFloat, shape);

  // A check finds the result's dtype, and may reshape an input, even if it then objects to the
  // output.
  Call trial = call;
  static_cast<void>(call.op->check(trial));
  call.out = View::Contiguous(nullptr, trial.result_dtype, ResultShape(trial));
  trial = call;
  return call.op->check(trial);
}

}  // namespace

Status Expression::Append(const ExpressionValue& value, ValueId& id) {
  if (size() == kMaxValues) {
    return InvalidParam("`expression` must have at most {0} values, and has {0}", kMaxValues);
  }
  values_.push_back(value);
  id = size() - 1;
  return {};
}

Status Expression::Intern(const std::string& key, const ExpressionValue& value, ValueId& id) {
  if (const auto found = interned_.find(key); found != interned_.end()) {
    id = found->second;
    return {};
  }
  FOOTHILL_TRY(Append(value, id));
  interned_.emplace(key, id);
  return {};
}

Status Expression::AddTensor(const View& view, ValueId& id) { return Append({view}, id); }

Status Expression::AddScalar(const Scalar& scalar, ValueId& id) {
  std::string key;
  AppendScalar(key, scalar);
  return Intern(key, {{nullptr, scalar.dtype(), {}, {}}, scalar}, id);
}

Status Expression::AddCall(Call call, ValueId& id) {
  FOOTHILL_TRY(InferOutput(call));
  return Intern(KeyOf(call), {call.out, {}, call}, id);
}

Status Expression::AddOutput(const ExpressionOutput& output) {
  if (outputs_.size() == kMaxOutputs) {
    return InvalidParam("`expression` must have at most {0} outputs, and has {0}", kMaxOutputs);
  }
  FOOTHILL_TRY(CheckWritable(output.name, output.view));
  outputs_.push_back(output);
  return {};
}

Operand Expression::AsOperand(const char* name, ValueId id) const {
  Operand operand(name);
  operand.view = values_[id].view;
  operand.scalar = values_[id].scalar;
  operand.source = id;
  return operand;
}

}  // namespace foothill
