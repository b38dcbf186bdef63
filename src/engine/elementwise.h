// The solutions that element-wise operators share.
#pragma once

#include "engine/kernel_table.h"
#include "engine/registry.h"
#include "simd/target.h"

namespace foothill {

using Kernels = PerTarget<KernelTable>;

/// The dtypes that `kernels` serve, directly or by widening.
DTypeSet ServedDTypes(const Kernels& kernels);

/// Runs the kernel for the call's dtype over all of its operands.
void RunElementwise(const Call& call, const Kernels& kernels);

/// Registers RunElementwise for every dtype that `kernels` serve. Returns true.
bool RegisterElementwise(const Operator& op, const Kernels& kernels);

/// Registers an operator that only converts its input to the result's dtype. Returns true.
bool RegisterConversion(const Operator& op);

}  // namespace foothill

/// Registers `op` with the KernelTable named `table` in each of Highway's target namespaces.
#define FOOTHILL_REGISTER_ELEMENTWISE(op, table) \
  [[maybe_unused]] const bool op##Registered = RegisterElementwise(op, FOOTHILL_PER_TARGET(table))
