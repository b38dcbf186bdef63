// Measures an operator's worst error, through its public entry points.
#pragma once

#include <string>

#include "support/operator_case.h"

namespace foothill::testing {

struct WorstError {
  double ulp = 0;
  double relative = 0;  // The largest over normal results. Only sweeps find it.
  std::string input;    // Where `ulp` is.
  aclDataType result = ACL_DT_UNDEFINED;
  uint64_t digest = 0;  // Of all results' bits, with NaNs alike.

  void Merge(const WorstError& other);
};

/// Whether the record has a UnaryFunction, and `dtype` is a real floating one of at most 32 bits.
bool CanSweep(const OperatorCase& record, aclDataType dtype);

/// Where CanSweep holds: the inputs whose bits are `first`,
/// `first + step` and so on, `count` of them.
WorstError Sweep(const OperatorCase& record, aclDataType dtype, uint64_t first, uint64_t step,
                 int64_t count);

/// For any operator: `count` random points, against MPFR.
WorstError Sample(const OperatorCase& record, aclDataType dtype, uint64_t seed, int64_t count);

}  // namespace foothill::testing
