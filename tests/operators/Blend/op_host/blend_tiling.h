#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

// The kernel sees none of these three names.
using Count = uint16_t;
enum class Sum : int64_t {};
constexpr int kTwo = 2;

BEGIN_TILING_DATA_DEF(Line)
TILING_DATA_FIELD_DEF(int8_t, scale);
TILING_DATA_FIELD_DEF(double, shift);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(BlendTiling)
TILING_DATA_FIELD_DEF(bool, has_bias);
TILING_DATA_FIELD_DEF_ARR(Count, kTwo + 1, counts);
TILING_DATA_FIELD_DEF_STRUCT(optiling::Line, line);
TILING_DATA_FIELD_DEF(Sum, sizes);
TILING_DATA_FIELD_DEF(float, weights);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Blend, BlendTiling)

}  // namespace optiling
