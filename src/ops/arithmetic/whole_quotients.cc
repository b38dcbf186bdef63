#define HWY_TARGET_INCLUDE "ops/arithmetic/whole_quotients.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "ops/arithmetic/declarations.h"
#include "ops/division/tables-inl.h"
#include "simd/division-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Truncated {
  template <class V>
  static HWY_INLINE V Apply([[maybe_unused]] auto d, V x, V y) {
    if constexpr (std::is_integral_v<V>) {
      return TruncatingDivision(x, y).quotient;
    } else {
      return TruncatedQuotient(d, x, y);
    }
  }
};

struct Floored {
  template <class V>
  static HWY_INLINE V Apply([[maybe_unused]] auto d, V x, V y) {
    if constexpr (std::is_integral_v<V>) {
      return FlooringDivision(x, y).quotient;
    } else {
      return FloorQuotient(d, x, y);
    }
  }
};

constexpr KernelTable kTruncated = kDivisions<Truncated, Truncated>;
constexpr KernelTable kFloored = kDivisions<Floored, Truncated>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kDivMod, kTruncated);
FOOTHILL_REGISTER_ELEMENTWISE(kFloorDivide, kFloored);

}  // namespace foothill::ops
#endif
