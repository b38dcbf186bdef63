#include "op_api/l0_math.h"

#include "api/op_api/l0.h"

namespace foothill::api {
namespace {

const aclTensor* BuiltIn(const char* name, std::initializer_list<const aclTensor*> tensors,
                         aclOpExecutor* executor,
                         const std::map<std::string, Scalar>& scalars = {}) {
  return TensorCall(name, executor, [&](Draft& draft, const aclTensor*& result) {
    return QueueBuiltIn(draft, name, tensors, scalars, result);
  });
}

}  // namespace
}  // namespace foothill::api

namespace l0op {

using foothill::api::BuiltIn;

const aclTensor* Abs(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Abs", {x}, executor);
}

const aclTensor* Sin(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Sin", {x}, executor);
}

const aclTensor* Cos(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltIn("Cos", {x}, executor);
}

const aclTensor* Muls(const aclTensor* x, float factor, aclOpExecutor* executor) {
  return BuiltIn("Muls", {x}, executor, {{"other", foothill::Scalar::Of(factor)}});
}

const aclTensor* Add(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Add", {a, b}, executor);
}

const aclTensor* Sub(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Sub", {a, b}, executor);
}

const aclTensor* Mul(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Mul", {a, b}, executor);
}

const aclTensor* RealDiv(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  return BuiltIn("Div", {a, b}, executor);
}

const aclTensor* Complex(const aclTensor* real, const aclTensor* imag, op::DataType type,
                         aclOpExecutor* executor) {
  const aclTensor* result = BuiltIn("Complex", {real, imag}, executor);
  return result != nullptr ? Cast(result, type, executor) : nullptr;
}

}  // namespace l0op
