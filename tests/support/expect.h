// Assertions on single calls.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "support/operator_case.h"

namespace foothill::testing {

/// One item of a tensor: a value, or the components of a vector.
struct Item {
  aclDataType dtype;
  std::vector<Value> values;
};

inline Item Float(const Value& value) { return {ACL_FLOAT, {value}}; }
inline Item Double(const Value& value) { return {ACL_DOUBLE, {value}}; }
inline Item Half(const Value& value) { return {ACL_FLOAT16, {value}}; }
inline Item Complex64(double re, double im) { return {ACL_COMPLEX64, {{re, im}}}; }
inline Item Complex128(const Value& z) { return {ACL_COMPLEX128, {z}}; }

/// An argument of a row: an Item that is repeated, or anything that stays as it is.
struct RowArg {
  RowArg(Item repeated) : item(std::move(repeated)) {}
  template <class T>
  RowArg(const T& fixed) : arg(fixed) {}

  std::optional<Item> item;
  std::optional<Arg> arg;
};

/// Calls `name` with `args` and a last argument like `expected`. It does so for one item and for
/// 67, so that it meets both a vector body and a tail, on every instruction set.
void ExpectExactly(const std::string& name, const std::vector<RowArg>& args, const Item& expected);

/// The same for an `expected` that is rounded: within the declared bound of the exact value.
void ExpectClose(const std::string& name, const std::vector<RowArg>& args, const Item& expected);

/// The values of `tensor` in row-major order are `expected`, rounded to its dtype.
void ExpectValues(const Tensor& tensor, const std::vector<Value>& expected);

/// The thread's latest error came from `function`, has the code `status` and says `message`.
void ExpectMessage(const std::string& function, int status, const std::string& message);

/// Phase one fails with `status` and `message`, and writes nothing.
void ExpectRefusal(const std::string& name, const Args& args, const std::string& message,
                   aclnnStatus status = ACLNN_ERR_PARAM_INVALID);

/// The same for phase two, which sees the inputs' values. No output changes.
void ExpectFailedRun(const std::string& name, const Args& args, const std::string& message);

/// The shape that a descriptor has now.
Shape ShapeOf(const aclTensor* tensor);

/// `out`, a contiguous argument, gets the same bits on 1, 2 and 7 threads of every instruction set.
void ExpectSameBitsEverywhere(const std::string& name, const Args& args, const Tensor& out);

/// Runs `body` on each instruction set that the CPU has.
void OnEveryTarget(const std::function<void()>& body);

}  // namespace foothill::testing

/// `call` returns `status`, and leaves a message that names its function and says `message`.
#define EXPECT_FAILS(call, status, message) \
  EXPECT_EQ(call, status);                  \
  ExpectMessage(std::string(#call).substr(0, std::string(#call).find('(')), status, message)

#define ASSERT_OK(call) ASSERT_EQ(call, ACL_SUCCESS) << aclGetRecentErrMsg()

/// For a test of the engine that goes through one operator.
#define SKIP_UNLESS_BUILT(name) \
  if (::foothill::catalog::Find(name) == nullptr) GTEST_SKIP() << (name) << " is not built"
