// Looks at the elements of an operand.
#pragma once

#include "native/operand.h"

namespace foothill::python {

/// The first value from `low` to `high` of a real number, or of an array of integers or bools.
nb::object FindValueIn(const Operand& operand, double low, double high);

/// A hash of up to 32 elements of an array, spread from its first to its last. Otherwise 0.
uint64_t SampleOf(nb::handle array);

}  // namespace foothill::python
