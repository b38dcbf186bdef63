// Values in a straight line.
#pragma once

#include <cstdint>

namespace foothill::ops {

/// origin + i * step for i from `first` on, rounded once.
void WriteRamp(double origin, double step, int64_t first, int64_t count, double* values);

/// The same, wrapping.
void WriteRamp(uint64_t origin, uint64_t step, int64_t first, int64_t count, uint64_t* values);

}  // namespace foothill::ops
