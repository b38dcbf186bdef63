// The operators that take over where no dtype holds both integers, or a double does not.
#pragma once

#include "engine/wide_integers.h"
#include "ops/compare/declarations.h"

namespace foothill::ops {

/// The first attribute of kWideComparison has the bits of the outcomes that make it true.
inline constexpr uint64_t kIfLess = 1;
inline constexpr uint64_t kIfEqual = 2;
inline constexpr uint64_t kIfGreater = 4;

inline constexpr Operator kWideComparison = InternalCopy(kEqTensor, "WideComparison");
inline constexpr Operator kWideIsClose = InternalCopy(kIsClose, "WideIsClose");

}  // namespace foothill::ops
