// RoundDecimals of integers, and where the power of ten is not exact in the dtype.
#pragma once

#include "engine/wide_integers.h"
#include "ops/rounding/declarations.h"

namespace foothill::ops {

inline constexpr Operator kRoundFarDecimals = InternalCopy(kRoundDecimals, "RoundFarDecimals");

/// Prints the digits to keep and reads them back. Both steps are correctly rounded.
template <class T>
T RoundAsText(T x, int64_t decimals);

/// For any 64-bit integer, and negative `decimals`.
WideInteger RoundInteger(WideInteger x, int64_t decimals);

}  // namespace foothill::ops
