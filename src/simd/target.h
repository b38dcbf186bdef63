#pragma once

#include <array>
#include <cstdint>

namespace foothill {

/// The instruction sets that kernels are built for, narrowest first.
enum class SimdTarget : uint8_t { kBaseline, kNeon, kAvx2, kAvx512 };

inline constexpr std::array<const char*, 4> kSimdTargetNames = {"baseline", "neon", "avx2",
                                                                "avx512"};

/// The widest target, up to `cap`, that this build and this CPU have.
SimdTarget BestSimdTarget(SimdTarget cap);

/// One object per target; null for targets of another architecture.
template <class T>
struct PerTarget {
  std::array<const T*, kSimdTargetNames.size()> objects;

  const T& operator[](SimdTarget target) const { return *objects[static_cast<int>(target)]; }
};

}  // namespace foothill

/// Initialises a PerTarget with the object `name` of each of Highway's target namespaces.
#define FOOTHILL_PER_TARGET(name)                                              \
  {                                                                            \
    {                                                                          \
      HWY_CHOOSE_FALLBACK(name), HWY_CHOOSE_NEON(name), HWY_CHOOSE_AVX2(name), \
          HWY_CHOOSE_AVX3(name)                                                \
    }                                                                          \
  }
