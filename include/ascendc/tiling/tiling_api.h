// The host's side of the library routines.
#pragma once

#include "../graph/tensor.h"
#include "../kernel_tiling/kernel_tiling.h"
#include "../register/tilingdata_base.h"
#include "platform/platform_ascendc.h"

namespace foothill::model {

/// With the most, a routine on `elements` takes one pass; with the least, one for each repeat.
FOOTHILL_MODEL_API void RoutineScratch(int64_t elements, uint32_t& most, uint32_t& least);

}  // namespace foothill::model

namespace optiling {

struct PadTiling : ::PadTiling {
  FOOTHILL_TILING_METHODS
};

struct UnPadTiling : ::UnPadTiling {
  FOOTHILL_TILING_METHODS
};

}  // namespace optiling

namespace AscendC {

#define FOOTHILL_TMP_SIZE(name)                                                                   \
  inline void Get##name##MaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeSize*/,             \
                                       bool /*isReuseSource*/, uint32_t& most, uint32_t& least) { \
    foothill::model::RoutineScratch(shape.GetShapeSize(), most, least);                           \
  }
FOOTHILL_TMP_SIZE(Acos)
FOOTHILL_TMP_SIZE(Acosh)
FOOTHILL_TMP_SIZE(Asin)
FOOTHILL_TMP_SIZE(Asinh)
FOOTHILL_TMP_SIZE(Atan)
FOOTHILL_TMP_SIZE(Atanh)
FOOTHILL_TMP_SIZE(Ceil)
FOOTHILL_TMP_SIZE(Clamp)
FOOTHILL_TMP_SIZE(Cos)
FOOTHILL_TMP_SIZE(Cosh)
FOOTHILL_TMP_SIZE(Erf)
FOOTHILL_TMP_SIZE(Erfc)
FOOTHILL_TMP_SIZE(Floor)
FOOTHILL_TMP_SIZE(Fmod)
FOOTHILL_TMP_SIZE(Frac)
FOOTHILL_TMP_SIZE(Log)
FOOTHILL_TMP_SIZE(Log10)
FOOTHILL_TMP_SIZE(Log2)
FOOTHILL_TMP_SIZE(Round)
FOOTHILL_TMP_SIZE(Sigmoid)
FOOTHILL_TMP_SIZE(Sign)
FOOTHILL_TMP_SIZE(Sin)
FOOTHILL_TMP_SIZE(Sinh)
FOOTHILL_TMP_SIZE(Tan)
FOOTHILL_TMP_SIZE(Tanh)
FOOTHILL_TMP_SIZE(Trunc)
FOOTHILL_TMP_SIZE(Xor)
#undef FOOTHILL_TMP_SIZE

inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool /*isInt*/,
                                  uint32_t /*typeSize*/, bool /*isReuseSource*/, uint32_t& most,
                                  uint32_t& least) {
  foothill::model::RoutineScratch(std::max(base.GetShapeSize(), exponent.GetShapeSize()), most,
                                  least);
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeSize*/, uint32_t& most,
                                 uint32_t& least) {
  foothill::model::RoutineScratch(shape.GetShapeSize(), most, least);
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeSize*/, uint32_t& most,
                                   uint32_t& least, bool /*isReuseSource*/) {
  foothill::model::RoutineScratch(shape.GetShapeSize(), most, least);
}

// The other routines gain nothing here from more than the least.

inline void GetPadMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*typeSize*/, uint32_t& most,
                                uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  const ge::Shape& /*shape*/, uint32_t /*typeSize*/, uint32_t& most,
                                  uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const ge::Shape& /*srcShape*/, const ge::Shape& /*dstShape*/,
                                      uint32_t /*typeSize*/, bool /*isReuseSource*/, uint32_t& most,
                                      uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

inline void GetSumMaxMinTmpSize(uint32_t /*n*/, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                uint32_t& most, uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

inline void GetCumSumMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*typeSize*/,
                                   bool /*isLastAxis*/, bool /*isReuseSource*/, uint32_t& most,
                                   uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) {
  foothill::model::RoutineScratch(1, most, least);
}

/// The shapes are of two axes: rows as they lie, and the part of them that is data.
inline void PadTilingFunc(const ge::Shape& shape, const ge::Shape& used, uint32_t /*scratchBytes*/,
                          uint32_t /*typeSize*/, optiling::PadTiling& tiling) {
  tiling.srcHeight = static_cast<uint32_t>(shape.GetDim(0));
  tiling.srcWidth = static_cast<uint32_t>(shape.GetDim(1));
  tiling.srcOriWidth = static_cast<uint32_t>(used.GetDim(1));
}

inline void UnPadTilingFunc(const ge::Shape& shape, uint32_t /*scratchBytes*/,
                            uint32_t /*typeSize*/, optiling::UnPadTiling& tiling) {
  tiling.srcHeight = static_cast<uint32_t>(shape.GetDim(0));
  tiling.srcWidth = static_cast<uint32_t>(shape.GetDim(1));
}

}  // namespace AscendC
