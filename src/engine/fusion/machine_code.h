// Turns a Routine into AVX2 code. Processors with AVX-512 run the same.
#pragma once

#include <memory>

#include "engine/fusion/routine.h"
#include "simd/target.h"

namespace foothill {

constexpr bool CanGenerateFor(SimdTarget target) { return target >= SimdTarget::kAvx2; }

/// Whether the routine's values and streams fit in the registers.
bool FitsInRegisters(const Routine& routine);

/// The body of a kernel, whose first attribute must point to the routine's constants. It takes
/// multiples of kCacheLine elements. Recent ones are kept and shared. Null if memory cannot
/// be made executable.
std::shared_ptr<const Kernel> Generate(const Routine& routine);

}  // namespace foothill
