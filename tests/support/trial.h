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
};

/// Reports through GoogleTest.
void RunTrial(const catalog::EntryPoint& entry, uint64_t seed, TrialOptions options);

}  // namespace foothill::testing
