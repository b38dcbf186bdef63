// The one test record of an operator. The shared tests expand it over every form, dtype, layout,
// length, thread count and instruction set, and the accuracy tool measures against it.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/exact_complex.h"
#include "support/invoke.h"
#include "support/random.h"
#include "support/ulp.h"

namespace foothill::testing {

/// The arguments for one element of the result, as the operation's dtype holds them.
struct Point {
  aclDataType dtype;
  std::vector<Value> inputs;  // OperatorCase::width values of each input in turn.
  std::vector<Value> attributes;
};

/// Gives OperatorCase::width results.
using Reference = std::function<std::vector<Expected>(const Point&)>;

/// A real function of one real variable.
struct UnaryFunction {
  UnaryFunction() = default;

  /// From one generic lambda.
  template <class Function>
  UnaryFunction(Function function) : exact(function), in_double(function) {}
  UnaryFunction(std::function<Exact(const Exact&)> precise, double (*fast)(double))
      : exact(std::move(precise)), in_double(fast) {}

  std::function<Exact(const Exact&)> exact;
  double (*in_double)(double) = nullptr;  // Close enough to judge floats, and fast.
};

enum class Promotes { kToCommon, kToFloat, kToBool, kNever };

struct OperatorCase {
  std::string op;
  DTypes dtypes;
  Promotes promotes = Promotes::kToCommon;

  /// Give one of the two.
  UnaryFunction function = {};
  Reference reference = {};

  /// Stands in for `function` on complex values. ULPs are counted at the result's magnitude.
  std::function<Value(const Value&)> complex_function = {};

  /// The result's dtype, if it is not the operation's.
  std::function<aclDataType(const Point&)> result = {};

  /// Whether `out` may have another dtype than the result.
  bool converts_result = true;

  /// Whether the reference gets the inputs' own values, if they and the result are integers.
  bool keeps_integers = false;

  /// Whether scalars and rank-0 tensors are rounded to a half type, as other tensors are.
  bool narrows_singles = false;

  /// Whether the inputs broadcast to the shape of `out`, whatever that is.
  bool fills_out = false;

  /// Components of an input that go into one result: 3 for the cross product.
  int width = 1;

  /// An element or a scalar operand for an operation in `dtype`. By default, any value at all.
  std::function<Value(Random&, aclDataType own, aclDataType dtype)> value = {};

  /// An aclScalar attribute. By default, a moderate real number.
  std::function<Scalar(Random&, aclDataType dtype)> scalar = {};

  /// A plain number parameter. By default, a `dim` of -1 or a moderate real number.
  std::function<Arg(Random&, const catalog::Parameter&, aclDataType dtype)> number = {};

  /// With a `reference` and a `function` too: the plain number for which the two agree.
  std::optional<double> swept_number = {};

  /// Dtypes that the operator refuses or treats specially. Its own tests cover them.
  std::function<bool(Family highest_input, aclDataType out)> skips = {};

  /// The dtypes of operations that have an Ascend C kernel.
  DTypes kernel_dtypes = {};

  /// Set for an operator whose results are no function of its inputs' elements: the arguments of
  /// a valid call of an entry point. The shared tests then try only bad arguments.
  std::function<Args(const catalog::EntryPoint&)> valid_call = {};

  /// How many kernels the current engine must launch for an operation in `dtype` that is not empty.
  int Launches(aclDataType dtype) const {
    return OnAiCore() ? static_cast<int>(std::ranges::count(kernel_dtypes, dtype)) : 0;
  }

  std::vector<Expected> Expect(const Point& point) const;
  aclDataType ResultOf(const Point& point) const { return result ? result(point) : point.dtype; }
  Value DrawValue(Random& random, aclDataType own, aclDataType dtype) const;

  /// Any parameter that is neither an input nor the output.
  Arg DrawAttribute(Random& random, const catalog::Parameter& parameter, aclDataType dtype) const;
};

inline DTypes KernelFloats() { return {ACL_FLOAT, ACL_FLOAT16, ACL_BF16}; }
inline DTypes KernelNumbers() {
  return {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32, ACL_INT16, ACL_INT8, ACL_UINT8};
}

/// Returns true, so that it can initialise a constant beside the operator's own tests.
bool AddCase(OperatorCase record);

/// Throws if the operator has no record.
const OperatorCase& CaseOf(const std::string& op);

/// The complex dtype with parts of the point's dtype.
aclDataType ComplexResult(const Point& point);

inline aclDataType RealResult(const Point& point) { return Info(point.dtype).part; }
inline aclDataType BoolResult(const Point& /*point*/) { return ACL_BOOL; }

/// The dtype that scalars are held in during an operation in `dtype`: never a half type.
aclDataType ScalarPrecision(aclDataType dtype);

/// An attribute as an operation in `dtype` holds it.
Value AttributeValue(const Arg& arg, catalog::Role role, aclDataType dtype);

/// For OperatorCase::value: an angle that is often huge, or close to a multiple of pi/2.
Value HardAngle(Random& random, aclDataType own, aclDataType dtype);

/// For `skips`.
inline bool IsOfBools(Family highest, aclDataType /*out*/) { return highest == Family::kBool; }

}  // namespace foothill::testing
