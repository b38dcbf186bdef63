// The classes of the C++ interface to fusion. Include foothill/fused.h, which adds a function for
// each operator. C++11 is enough.
#ifndef FOOTHILL_EXPRESSION_H_
#define FOOTHILL_EXPRESSION_H_

#include <complex>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "foothill/fusion.h"

namespace foothill {
namespace fused {

/// Thrown for any status but success, with the library's message.
class Error : public std::runtime_error {
 public:
  Error(aclnnStatus status, const char* message) : std::runtime_error(message), status_(status) {}
  aclnnStatus status() const { return status_; }

  static void Check(aclnnStatus status) {
    if (status != ACLNN_SUCCESS) throw Error(status, aclGetRecentErrMsg());
  }

 private:
  aclnnStatus status_;
};

/// A tensor or a result. It is of use while its Expression lives.
struct Value {
  foothillExpression* expression;
  foothillValue id;

  aclDataType dtype() const {
    std::vector<int64_t> sizes;
    return Describe(sizes);
  }

  std::vector<int64_t> shape() const {
    std::vector<int64_t> sizes;
    Describe(sizes);
    return sizes;
  }

 private:
  aclDataType Describe(std::vector<int64_t>& sizes) const {
    aclDataType type = ACL_DT_UNDEFINED;
    size_t rank = 0;
    sizes.resize(FOOTHILL_MAX_RANK);
    Error::Check(foothillExpressionDescribe(expression, id, &type, sizes.data(), &rank));
    sizes.resize(rank);
    return type;
  }
};

/// A Value, a number, an aclDataType, a list in braces, or nullptr for an argument that may be
/// null.
class Argument {
 public:
  Argument(Value value) : value_(value) {}
  Argument(std::nullptr_t) {}
  Argument(bool flag) : dtype_(ACL_BOOL) { number_.flag = flag; }
  Argument(aclDataType dtype) : Argument(static_cast<int>(dtype)) {}
  Argument(double real) : dtype_(ACL_DOUBLE) { number_.parts[0] = real; }

  template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type>
  Argument(T integer) : dtype_(std::is_signed<T>::value ? ACL_INT64 : ACL_UINT64) {
    number_.bits = static_cast<uint64_t>(integer);
  }

  Argument(std::initializer_list<Argument> items)
      : items_(std::make_shared<std::vector<Argument>>(items)) {
    for (const Argument& item : items) {
      if (item.expression() != nullptr) value_.expression = item.expression();
    }
  }

  /// A descriptor would convert to `true`. Expression::Input makes a Value of a tensor.
  template <class T>
  Argument(T* descriptor) = delete;

  template <class T>
  Argument(std::complex<T> z) : dtype_(ACL_COMPLEX128) {
    number_.parts[0] = z.real();
    number_.parts[1] = z.imag();
  }

  /// Null unless it is a Value, or a list with one.
  foothillExpression* expression() const { return value_.expression; }

  foothillValue In(foothillExpression* expression) const {
    if (value_.expression != nullptr && value_.expression != expression) {
      throw Error(ACLNN_ERR_PARAM_INVALID, "values must be of one Expression, but are of two");
    }
    foothillValue id = value_.id;
    if (items_) {
      std::vector<foothillValue> ids;
      for (const Argument& item : *items_) ids.push_back(item.In(expression));
      Error::Check(foothillExpressionApply(expression, "List", ids.data(), ids.size(), &id));
    }
    if (dtype_ == ACL_DT_UNDEFINED) return id;
    Number number = number_;
    aclScalar* scalar = aclCreateScalar(&number, dtype_);
    const aclnnStatus status = foothillExpressionScalar(expression, scalar, &id);
    aclDestroyScalar(scalar);
    Error::Check(status);
    return id;
  }

 private:
  union Number {
    double parts[2];
    uint64_t bits;
    bool flag;
  };

  Value value_ = {nullptr, FOOTHILL_NO_VALUE};
  aclDataType dtype_ = ACL_DT_UNDEFINED;
  Number number_ = {};
  std::shared_ptr<std::vector<Argument>> items_;
};

/// Any operator, by the name of its entry point. At least one argument must be a Value.
inline Value Apply(const char* op, std::initializer_list<Argument> arguments) {
  Value result = {nullptr, FOOTHILL_NO_VALUE};
  for (const Argument& argument : arguments) {
    if (argument.expression() != nullptr) result.expression = argument.expression();
  }
  if (result.expression == nullptr) {
    throw Error(ACLNN_ERR_PARAM_INVALID, "at least one argument must be a Value, but none is");
  }
  std::vector<foothillValue> ids;
  for (const Argument& argument : arguments) ids.push_back(argument.In(result.expression));
  Error::Check(foothillExpressionApply(result.expression, op, ids.data(), ids.size(), &result.id));
  return result;
}

inline Value operator+(Argument a, Argument b) { return Apply("Add", {a, b, 1}); }
inline Value operator-(Argument a, Argument b) { return Apply("Sub", {a, b, 1}); }
inline Value operator*(Argument a, Argument b) { return Apply("Mul", {a, b}); }
inline Value operator/(Argument a, Argument b) { return Apply("Div", {a, b}); }
inline Value operator==(Argument a, Argument b) { return Apply("EqTensor", {a, b}); }
inline Value operator!=(Argument a, Argument b) { return Apply("NeTensor", {a, b}); }
inline Value operator<(Argument a, Argument b) { return Apply("LtTensor", {a, b}); }
inline Value operator<=(Argument a, Argument b) { return Apply("LeTensor", {a, b}); }
inline Value operator>(Argument a, Argument b) { return Apply("GtTensor", {a, b}); }
inline Value operator>=(Argument a, Argument b) { return Apply("GeTensor", {a, b}); }
inline Value operator&(Argument a, Argument b) { return Apply("BitwiseAndTensor", {a, b}); }
inline Value operator|(Argument a, Argument b) { return Apply("BitwiseOrTensor", {a, b}); }
inline Value operator^(Argument a, Argument b) { return Apply("BitwiseXorTensor", {a, b}); }
inline Value operator-(Value a) { return Apply("Neg", {a}); }
inline Value operator~(Value a) { return Apply("BitwiseNot", {a}); }

/// Views, which copy nothing. `start`, `end` and `step` mean what they do in a slice of Python's.
inline Value Select(Value self, int64_t dim, int64_t index) {
  return Apply("Select", {self, dim, index});
}
inline Value Slice(Value self, int64_t dim, Argument start, Argument end, int64_t step = 1) {
  return Apply("Slice", {self, dim, start, end, step});
}
inline Value Unsqueeze(Value self, int64_t dim) { return Apply("Unsqueeze", {self, dim}); }
inline Value Expand(Value self, Argument size) { return Apply("Expand", {self, size}); }

class Expression {
 public:
  Expression() { Error::Check(foothillCreateExpression(&handle_)); }
  ~Expression() { foothillDestroyExpression(handle_); }
  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;

  /// For foothillFuseGetWorkspaceSize, to plan once and run many times.
  foothillExpression* get() const { return handle_; }

  Value Input(const aclTensor* tensor) {
    Value value = {handle_, FOOTHILL_NO_VALUE};
    Error::Check(foothillExpressionTensor(handle_, tensor, &value.id));
    return value;
  }

  /// For a call that has only numbers as its arguments.
  Value Scalar(Argument number) { return {handle_, number.In(handle_)}; }

  void Output(Value value, aclTensor* out) {
    Error::Check(foothillExpressionOutput(handle_, Argument(value).In(handle_), out));
  }

  /// Both phases.
  void Run(aclrtStream stream = nullptr) const {
    uint64_t workspace_size = 0;
    aclOpExecutor* executor = nullptr;
    Error::Check(foothillFuseGetWorkspaceSize(handle_, &workspace_size, &executor));
    Error::Check(foothillFuse(nullptr, workspace_size, executor, stream));
  }

 private:
  foothillExpression* handle_ = nullptr;
};

}  // namespace fused
}  // namespace foothill

#endif
