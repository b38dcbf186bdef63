#define HWY_TARGET_INCLUDE "ops/special/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "engine/several-inl.h"
#include "ops/special/declarations.h"
#include "simd/erf-inl.h"
#include "simd/gelu-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Plain {
  static HWY_INLINE auto Apply(auto d, auto x, auto... vectors) { return Erf(d, x, vectors...); }
};

struct Complement {
  static HWY_INLINE auto Apply(auto d, auto x) { return Erfc(d, x); }
};

struct Inverse {
  static HWY_INLINE auto Apply(auto d, auto x) { return Erfinv(d, x); }
};

struct GatedByErf {
  static HWY_INLINE auto Apply(auto d, auto x) { return ErfGelu(d, x); }
};

struct GatedByTanh {
  static HWY_INLINE auto Apply(auto d, auto x) { return TanhGelu(d, x); }
};

constexpr KernelTable kGatedByErf = kUnary<GatedByErf, float, double>;
constexpr KernelTable kGatedByTanh = kUnary<GatedByTanh, float, double>;
constexpr KernelTable kPlain = kOfSeveral<Plain, 4, float> + kUnary<Plain, double> + kHalves<Plain>;
constexpr KernelTable kComplement = kUnary<Complement, float, double>;
constexpr KernelTable kInverse = kUnary<Inverse, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kErf, kPlain);
FOOTHILL_REGISTER_ELEMENTWISE(kErfc, kComplement);
FOOTHILL_REGISTER_ELEMENTWISE(kErfinv, kInverse);
FOOTHILL_REGISTER_ELEMENTWISE(kGelu, kGatedByTanh);
FOOTHILL_REGISTER_ELEMENTWISE(kGeluV2, kGatedByErf);

}  // namespace foothill::ops
#endif
