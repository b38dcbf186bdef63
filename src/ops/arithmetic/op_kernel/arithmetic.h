#pragma once

#include <cstdint>

namespace foothill::ops {

/// x1 + alpha * x2, with alpha from the tiling. Sub is the same with its sign turned.
void AddKernel(uint8_t* x1, uint8_t* x2, uint8_t* y, uint8_t* workspace, uint8_t* tiling);
void MulKernel(uint8_t* x1, uint8_t* x2, uint8_t* y, uint8_t* workspace, uint8_t* tiling);
void DivKernel(uint8_t* x1, uint8_t* x2, uint8_t* y, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
