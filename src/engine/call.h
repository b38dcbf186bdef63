#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/status.h"
#include "core/view.h"
#include "engine/kernel.h"

namespace foothill {

struct Call;

/// How the inputs' dtypes give the dtype of the operation.
enum class PromotionRule : uint8_t {
  kCommon,   // PyTorch's promotion.
  kToFloat,  // The same, but integers and bools become FLOAT.
  kToBool,   // Every input counts only as true or false.
  kEqual,    // The inputs must have one dtype.
};

/// How the dtype of the operation gives that of the result.
enum class ResultRule : uint8_t { kSame, kComplex, kReal, kBool };

/// What the engine knows of an operator. It is generated from the operator's `ops.toml`.
struct Operator {
  const char* name;
  DTypeSet dtypes;  // That an input tensor may have.
  PromotionRule promotion;
  ResultRule result;
  bool converts_result;  // Or else `out` must have the result's dtype.
  int cost;              // See LoopOptions.

  /// Checks the arguments, and sets the call's dtypes. It must not read tensor data.
  /// It may hand the call on to another operator, by setting `op` and fitting the arguments to it.
  Status (*check)(Call& call);
};

/// A tensor, or a scalar in the place of one. `name` is the parameter's, for messages.
struct Operand {
  explicit Operand(const char* parameter) : name(parameter) {}

  const char* name;
  View view;  // A scalar has rank 0 and no data.
  std::optional<Scalar> scalar;
  int source = -1;  // Where the front end got it from, since a check may move or drop inputs.
  bool is_condition = false;  // The kernel gets it as BOOL, whatever the call's dtype.
};

/// Any argument that is not an operand.
struct Attribute {
  Attribute(const char* parameter, const Scalar& given, std::optional<DType> held = {})
      : name(parameter), value(given), held_as(held) {}

  const char* name;
  Scalar value;
  std::optional<DType> held_as;  // For the kernel. By default, the dtype that it computes in.
};

/// One use of an operator, with its own copy of every argument.
struct Call {
  static constexpr int kMaxInputs = 3;

  explicit Call(const Operator& called) : op(&called) {}

  const Operator* op;
  InlineVector<Operand, kMaxInputs> inputs;
  InlineVector<Attribute, kMaxAttributes> attributes;
  const char* out_name = nullptr;
  View out;

  DType dtype = DType::kFloat;         // The inputs are converted to it.
  DType result_dtype = DType::kFloat;  // The result is rounded to it, then converted to `out`.
  std::optional<DType> written_dtype;  // By the kernel, if it is wider than the result's.
};

}  // namespace foothill
