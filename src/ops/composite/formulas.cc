#include "ops/composite/formulas.h"

#include "ops/compare/declarations.h"
#include "ops/logical/declarations.h"
#include "ops/reduce/declarations.h"
#include "ops/select/declarations.h"

namespace foothill::ops {
namespace {

Operand OfBoth(Operand (*function)(const Operand&, const Operand&), TensorOrNumber a,
               TensorOrNumber b) {
  Planner& plan = PlannerOf(a.tensor != nullptr ? *a.tensor : *b.tensor);
  return function(a.In(plan), b.In(plan));
}

}  // namespace

const Operand& TensorOrNumber::In(Planner& plan) const {
  return tensor != nullptr ? *tensor : plan.Constant("number", Scalar::Of(number));
}

Operand operator+(TensorOrNumber a, TensorOrNumber b) { return OfBoth(operator+, a, b); }
Operand operator-(TensorOrNumber a, TensorOrNumber b) { return OfBoth(operator-, a, b); }
Operand operator*(TensorOrNumber a, TensorOrNumber b) { return OfBoth(operator*, a, b); }
Operand operator/(TensorOrNumber a, TensorOrNumber b) { return OfBoth(operator/, a, b); }

Operand operator<=(const Operand& a, double b) { return OfBoth(apply::LeTensor, a, b); }
Operand operator>=(const Operand& a, double b) { return OfBoth(apply::GeTensor, a, b); }
Operand operator>(const Operand& a, double b) { return OfBoth(apply::GtTensor, a, b); }
Operand operator&(const Operand& a, const Operand& b) { return apply::LogicalAnd(a, b); }
Operand operator|(const Operand& a, const Operand& b) { return apply::LogicalOr(a, b); }

Operand Where(const Operand& condition, TensorOrNumber a, TensorOrNumber b) {
  Planner& plan = PlannerOf(condition);
  return apply::SWhere(condition, a.In(plan), b.In(plan));
}

Operand Clamped(const Operand& x, double lowest, double highest) {
  Planner& plan = PlannerOf(x);
  return apply::ClampTensor(x, &TensorOrNumber(lowest).In(plan), &TensorOrNumber(highest).In(plan));
}

Operand SumOver(const Operand& x, AxisSet axes) {
  Dims dims;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes[axis]) dims.push_back(axis);
  }
  return dims.empty() ? x : apply::ReduceSum(x, dims, true, {});
}

Operand InShape(const Operand& x, const Dims& shape) {
  if (x.shape == shape) return x;
  Operand dense = x.IsContiguous() ? x : PlannerOf(x).Copied(x, x.dtype);
  dense.name = x.name;
  return dense.Showing(dense.Reshaped(shape));
}

Operand AlongChannels(const Operand& x, int rank) {
  Dims shape;
  for (int axis = 0; axis < rank; ++axis) shape.push_back(axis == 1 ? x.count() : 1);
  return InShape(x, shape);
}

Operand Repeating(Planner& plan, double value, DType dtype, const Dims& shape) {
  auto* const element = plan.plan().Allocate<std::byte>(SizeOf(dtype));
  Scalar::Of(value).StoreAs(dtype, element);
  return Operand("self").Showing(View::Contiguous(element, dtype, {}).BroadcastTo(shape));
}

Operand Precision::Times(const Operand& x, const Operand* factor) const {
  return factor != nullptr ? x * (*this)(*factor) : x;
}

Status Precision::Store(const Operand& result, Output* out) const {
  if (out == nullptr) return {};
  return PlannerOf(result).Store(out->is_open ? InDType(result, dtype) : result, *out);
}

}  // namespace foothill::ops
