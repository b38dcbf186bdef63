#include "simd/target.h"

#include <hwy/targets.h>

#include <atomic>

namespace foothill {

SimdTarget BestSimdTarget(SimdTarget cap) {
  constexpr int64_t kHighwayBits[] = {0, HWY_NEON, HWY_AVX2, HWY_AVX3};
  // Asking the CPU is slow in a virtual machine. No guarded static, which a fork could hang on.
  static constinit std::atomic<int64_t> known = 0;
  if (known == 0) known = hwy::SupportedTargets() & HWY_TARGETS;
  const int64_t usable = known;
  int index = static_cast<int>(cap);
  while (index > 0 && (usable & kHighwayBits[index]) == 0) --index;
  return static_cast<SimdTarget>(index);
}

}  // namespace foothill
