#pragma once

#include <cstdint>

namespace foothill::ops {

inline constexpr int kAcosTemporaries = 5;

/// Bits of the tiling's `integer`. With kAffine, its `reals` are k and b.
enum AcosOption : int64_t { kSaturate = 1, kAffine = 2 };

void AcosKernel(uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
