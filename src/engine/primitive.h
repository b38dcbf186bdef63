#pragma once

#include <cstdint>

namespace foothill {

/// What an operator's FLOAT and DOUBLE kernels do, if generated code can do it with the same bits.
/// The logical ones are for BOOL.
enum class Primitive : uint8_t {
  kNone,
  kCopy,
  kAdd,  // These three have `alpha` as their attribute.
  kSub,
  kRsub,
  kMul,
  kDiv,
  kSquare,
  kCube,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kNeg,
  kAbs,
  kRound,
  kFloor,
  kCeil,
  kTrunc,
  kMaximum,
  kMinimum,
  kClamp,  // The bounds are inputs, or else attributes.
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kWhere,
  kAnd,
  kOr,
  kNot,
  kSumInto,  // No kernel has it. See Program::AddSum.
};

}  // namespace foothill
