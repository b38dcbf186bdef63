// One random call of an operator, checked in two steps.
//
// Values: each input draws its elements from a small palette. A plain, contiguous call on every
// combination of them is compared with MPFR, and gives a table of results.
// Layout: the call under test, in whatever form, shape, view and dtype of output, must then give
// each element the bits that the table has for it. So large tensors are cheap to check.
#pragma once

#include "support/operator_case.h"

namespace foothill::testing {

struct TrialOptions {
  int64_t count;       // About how many elements.
  bool plain = false;  // One axis, no broadcasting, and contiguous tensors at any offset.
  std::optional<aclDataType> dtype = {};  // Of every input.
  bool every_target = false;              // The layout is tried on each instruction set.

  /// If set, a plain call is made again on its operands repeated to this length. That is far
  /// cheaper to check than a call that is so long to begin with.
  int64_t repeated_to = 0;
};

/// Reports through GoogleTest.
void RunTrial(const catalog::EntryPoint& entry, uint64_t seed, TrialOptions options);

}  // namespace foothill::testing
