// The measure of error. One ULP is the spacing of the dtype's values at the exact result.
#pragma once

#include <optional>

#include "catalog/catalog.h"
#include "support/dtypes.h"

namespace foothill::testing {

struct Expected {
  Value value;

  /// If set, the size that ULPs are counted at, for results whose terms may cancel.
  std::optional<Exact> scale = {};
};

/// The larger error of the two parts. A wrong integer, NaN or sign of zero is infinitely wrong.
double UlpError(const Value& got, const Expected& expected, aclDataType dtype);

/// The same for a real dtype narrower than double, which a double judges well and much faster.
double UlpError(double got, double exact, const TypeInfo& type);

/// On the current engine.
double DeclaredBound(const catalog::EntryPoint& entry, aclDataType result);

}  // namespace foothill::testing
