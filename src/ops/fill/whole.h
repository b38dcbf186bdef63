#pragma once

#include "core/scalar.h"

namespace foothill::ops {

/// Room for any difference of INT64 and UINT64 values, times any count of elements.
using Whole = __int128;

/// For a scalar that IsWhole.
inline Whole WholeOf(const Scalar& scalar) {
  if (IsUnsigned(scalar.dtype())) return static_cast<uint64_t>(scalar.integer());
  return IsIntegral(scalar.dtype()) ? scalar.integer() : static_cast<int64_t>(scalar.number().re);
}

}  // namespace foothill::ops
