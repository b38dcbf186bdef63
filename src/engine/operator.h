// What the engine knows of an operator. It is generated from the operator's `ops.toml`.
#pragma once

#include <string_view>
#include <variant>

#include "engine/operand.h"
#include "engine/primitive.h"

namespace foothill {

struct Call;

/// Those before kInOut count as tensor parameters.
enum class Role : uint8_t {
  kTensor,
  kCondition,  // A tensor of truth values, which takes no part in promotion.
  kIndex,      // A tensor of INT32 or INT64.
  kTensors,
  kOutput,
  kOutputs,
  kInOut,        // An output that is the first parameter again.
  kScalarInput,  // An aclScalar in the place of a tensor.
  kScalar,
  kInts,
  kText,
  kDataType,
  kNumber,   // Of a plain C type.
  kMask,     // An aclBoolArray, given as integers.
  kScalars,  // An aclScalarList, given as constants.
};

struct Parameter {
  Role role;
  const char* name;
  bool optional = false;
  DType number = DType::kInt32;  // How a plain number lies in memory.
  bool takes_nibbles = false;    // The tensor may be INT4. See Operand::nibble_axis.
};

using Integers = std::span<const int64_t>;

/// What a call has for one parameter. A dtype is the scalar of its index.
using Given = std::variant<std::monostate, const Operand*, Operands, Output*, std::span<Output>,
                           Scalar, Integers, std::string_view>;

inline constexpr int kMostParameters = 40;
using AllGiven = InlineVector<Given, kMostParameters>;

/// Null or empty if the argument is absent.
template <class T>
T GivenAs(const Given& given) {
  const T* found = std::get_if<T>(&given);
  return found != nullptr ? *found : T();
}

inline std::optional<DType> GivenDType(const Given& given) {
  const Scalar* index = std::get_if<Scalar>(&given);
  return index != nullptr ? std::optional(static_cast<DType>(index->integer())) : std::nullopt;
}

inline Given GivenOf(const Operand* tensor) { return tensor != nullptr ? Given(tensor) : Given(); }

inline Given GivenOf(std::optional<DType> dtype) {
  return dtype ? Given(Scalar::Of(IndexOf(*dtype))) : Given();
}

/// How the inputs' dtypes give the dtype of the operation.
enum class PromotionRule : uint8_t {
  kCommon,   // PyTorch's promotion.
  kToFloat,  // The same, but integers and bools become FLOAT.
  kToBool,   // Every input counts only as true or false.
  kEqual,    // The inputs must have one dtype.
};

/// How the dtype of the operation gives that of the result.
enum class ResultRule : uint8_t { kSame, kComplex, kReal, kBool };

struct Operator {
  const char* name;
  DTypeSet dtypes;  // That an input tensor may have, other than an index or a mask.

  // These describe an element-wise operator.
  PromotionRule promotion = PromotionRule::kCommon;
  ResultRule result = ResultRule::kSame;
  bool converts_result = true;  // Or else `out` must have the result's dtype.
  int cost = 1;                 // See LoopOptions.
  Primitive primitive = Primitive::kNone;
  /// Checks the arguments, and sets the call's dtypes. It must not read tensor data.
  /// It may hand the call on to another operator, by setting `op` and fitting the arguments to it.
  Status (*check)(Call& call) = nullptr;

  /// Any other operator adds its own steps. This hands it its arguments, with their types.
  Status (*plan)(Planner& plan, const Given* given) = nullptr;

  std::span<const Parameter> parameters = {};
  bool picks = false;        // An index or a mask says which elements of the first tensor are used.
  DTypeSet chip_lacks = {};  // What a 910B is known to refuse in the first tensor.
  bool needs_format = false;  // A device refuses that one if its format is ND.
};

}  // namespace foothill
