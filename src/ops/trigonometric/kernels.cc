#define HWY_TARGET_INCLUDE "ops/trigonometric/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/trigonometric/declarations.h"
#include "simd/asin-inl.h"
#include "simd/atan-inl.h"
#include "simd/sinc-inl.h"
#include "simd/sincos-inl.h"
#include "simd/tan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Sine {
  static HWY_INLINE auto Apply(auto d, auto x) { return SinCos(d, x).sin; }
};

struct Cosine {
  static HWY_INLINE auto Apply(auto d, auto x) { return SinCos(d, x).cos; }
};

struct Tangent {
  static HWY_INLINE auto Apply(auto d, auto x) { return Tan(d, x); }
};

struct ArcSine {
  static HWY_INLINE auto Apply(auto d, auto x) { return Asin(d, x); }
};

struct ArcTangent {
  static HWY_INLINE auto Apply(auto d, auto x) { return Atan(d, x); }
};

struct CardinalSine {
  static HWY_INLINE auto Apply(auto d, auto x) { return Sinc(d, x); }
};

struct Direction {
  static HWY_INLINE auto Apply(auto d, auto y, auto x) { return Atan2(d, y, x); }
};

constexpr KernelTable kSine = kUnary<Sine, float, double>;
constexpr KernelTable kCosine = kUnary<Cosine, float, double>;
constexpr KernelTable kTangent = kUnary<Tangent, float, double>;
constexpr KernelTable kArcSine = kUnary<ArcSine, float, double>;
constexpr KernelTable kArcTangent = kUnary<ArcTangent, float, double>;
constexpr KernelTable kCardinalSine = kUnary<CardinalSine, float, double>;
constexpr KernelTable kDirection = kBinary<Direction, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kSin, kSine);
FOOTHILL_REGISTER_ELEMENTWISE(kCos, kCosine);
FOOTHILL_REGISTER_ELEMENTWISE(kTan, kTangent);
FOOTHILL_REGISTER_ELEMENTWISE(kAsin, kArcSine);
FOOTHILL_REGISTER_ELEMENTWISE(kAtan, kArcTangent);
FOOTHILL_REGISTER_ELEMENTWISE(kSinc, kCardinalSine);
FOOTHILL_REGISTER_ELEMENTWISE(kAtan2, kDirection);

}  // namespace foothill::ops
#endif
