#define HWY_TARGET_INCLUDE "ops/trigonometric/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/trigonometric/declarations.h"
#include "simd/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Sine {
  static HWY_INLINE auto Apply(auto d, auto x) { return SinCos(d, x).sin; }
};

struct Cosine {
  static HWY_INLINE auto Apply(auto d, auto x) { return SinCos(d, x).cos; }
};

constexpr KernelTable kSine = kUnary<Sine, float, double>;
constexpr KernelTable kCosine = kUnary<Cosine, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kSin, kSine);
FOOTHILL_REGISTER_ELEMENTWISE(kCos, kCosine);

}  // namespace foothill::ops
#endif
