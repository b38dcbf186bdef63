#pragma once

#include <cstdint>

namespace foothill::ops {

/// The scratch with which Sin and Cos take one pass.
inline constexpr int kSinCosTemporaries = 3;

void SinKernel(uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling);
void CosKernel(uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
