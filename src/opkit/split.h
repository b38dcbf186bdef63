#pragma once

#include "opkit/tiling_data.h"

namespace foothill::opkit {

/// Shares `total` elements, which may be 0, in whole `block`s. One core takes what one tile holds.
/// `tile` must be a multiple of `block`; the result's is shorter if no core has that much.
Split SplitWork(int64_t total, int64_t block, int64_t tile, int64_t max_cores);

}  // namespace foothill::opkit
