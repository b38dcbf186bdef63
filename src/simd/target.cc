#include "simd/target.h"

#include <hwy/targets.h>

namespace foothill {

SimdTarget BestSimdTarget(SimdTarget cap) {
  constexpr int64_t kHighwayBits[] = {0, HWY_NEON, HWY_AVX2, HWY_AVX3};
  const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  int index = static_cast<int>(cap);
  while (index > 0 && (usable & kHighwayBits[index]) == 0) --index;
  return static_cast<SimdTarget>(index);
}

}  // namespace foothill
