#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

inline constexpr int kTanTemporaries = 1 + opkit::kRoutineTemporaries;
inline constexpr int kArcTemporaries = 5;

opkit::UnaryKernel SinKernel, CosKernel, TanKernel, AsinKernel, AtanKernel;
opkit::BinaryKernel Atan2Kernel;

}  // namespace foothill::ops
