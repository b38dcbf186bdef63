#include "native/expression.h"

#include <algorithm>

namespace foothill::python {

Expression::Expression() {
  foothillExpression* handle = nullptr;
  Check(foothillCreateExpression(&handle));
  handle_.reset(handle);
}

aclTensor* Expression::Keep(const Layout& layout) {
  largest_ = std::max(largest_, layout.count());
  return tensors_.emplace_back(MakeTensor(layout)).get();
}

/// It is its own inverse.
foothillValue Expression::Resolve(foothillValue value, const Operand& array) {
  if (array.conjugate) value = Apply("Conj", {&value, 1});
  return array.negative ? Apply("Neg", {&value, 1}) : value;
}

foothillValue Expression::AddArray(const Operand& array) {
  return Resolve(AddTensor(array), array);
}

foothillValue Expression::AddTensor(const Layout& layout) {
  foothillValue value = 0;
  Check(foothillExpressionTensor(handle_.get(), Keep(layout), &value));
  return value;
}

foothillValue Expression::AddNumber(Element number, bool as_tensor) {
  if (as_tensor) {
    return AddTensor(elements_.emplace_back(std::make_unique<Element>(number))->layout());
  }
  foothillValue value = 0;
  Check(foothillExpressionScalar(handle_.get(), MakeScalar(number.layout()).get(), &value));
  return value;
}

foothillValue Expression::Apply(const char* op, std::span<const foothillValue> arguments) {
  foothillValue value = 0;
  Check(foothillExpressionApply(handle_.get(), op, arguments.data(), arguments.size(), &value));
  return value;
}

Layout Expression::Describe(foothillValue value) const {
  Layout layout;
  aclDataType dtype = ACL_DT_UNDEFINED;
  size_t rank = 0;
  Check(foothillExpressionDescribe(handle_.get(), value, &dtype, layout.shape, &rank));
  layout.dtype = FindDType(dtype);
  layout.rank = static_cast<int>(rank);
  return layout;
}

void Expression::WriteArray(foothillValue value, const Operand& out) {
  if (out.is_lazy()) {  // A sign is flipped in the dtype of `out`.
    const Element dtype(nb::int_(static_cast<int>(out.dtype->acl)), nullptr, "dtype");
    const foothillValue arguments[] = {value, AddNumber(dtype, false)};
    value = Resolve(Apply("Cast", arguments), out);
  }
  WriteTensor(value, out);
}

void Expression::WriteTensor(foothillValue value, const Layout& out) {
  Check(foothillExpressionOutput(handle_.get(), value, Keep(out)));
}

void Expression::Run() const {
  const auto plan = [&](uint64_t* workspace_size, aclOpExecutor** executor) {
    return foothillFuseGetWorkspaceSize(handle_.get(), workspace_size, executor);
  };
  RunPhases(plan, foothillFuse, largest_);
}

}  // namespace foothill::python
