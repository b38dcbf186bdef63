// For the kernels that UseWideIntegers hands a call to.
#pragma once

#include "engine/call.h"

namespace foothill {

/// Holds the values of INT64 and of UINT64.
using WideInteger = __int128;

/// The value of input `index`, from its low bits.
inline WideInteger WideValue(uint64_t bits, uint64_t signs, int index) {
  return (signs >> index & 1U) != 0 ? WideInteger{static_cast<int64_t>(bits)} : WideInteger{bits};
}

/// A copy of `op` that has no entry point, and can be given kernels of its own.
constexpr Operator InternalCopy(Operator op, const char* name) {
  op.name = name;
  return op;
}

}  // namespace foothill
