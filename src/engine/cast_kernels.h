#pragma once

#include "core/dtype.h"
#include "engine/kernel.h"
#include "simd/target.h"

namespace foothill {

/// The steps that every conversion is made of. A pair with no kernel of its own takes a route.
struct CastKernels {
  /// By source, then target. The diagonal copies.
  Kernel direct[kDTypeCount][kDTypeCount];

  /// To FLOAT or COMPLEX64, rounding to odd, for sources that these cannot hold exactly.
  Kernel to_odd[kDTypeCount];
};

const CastKernels& CastKernelsFor(SimdTarget target);

}  // namespace foothill
