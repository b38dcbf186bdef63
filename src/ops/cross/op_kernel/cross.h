#pragma once

#include "opkit/tiling_data.h"

namespace foothill::ops {

/// The tensors are [outer, 3, inner]. What is split is triples if `inner` is 1, and otherwise
/// pieces of rows: `pieces` to a row, each of `piece` elements but the last.
struct CrossTiling {
  opkit::Split split;
  int64_t outer;
  int64_t inner;
  int64_t pieces;
  int64_t piece;  // In whole blocks.
  int64_t plane;  // The room for one component of a tile.
};

/// Buffers of three planes of 4-byte words: both operands, the result, two spare, and two tables.
inline constexpr int kCrossWorkBuffers = 7;

void CrossKernel(uint8_t* x1, uint8_t* x2, uint8_t* y, uint8_t* workspace, uint8_t* tiling);

}  // namespace foothill::ops
