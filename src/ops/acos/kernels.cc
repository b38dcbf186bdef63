#define HWY_TARGET_INCLUDE "ops/acos/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/acos/declarations.h"
#include "simd/acos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// Not Min and Max: what they make of NaN differs between targets.
template <class D, class V>
HWY_INLINE V ClampToUnit(D d, V x) {
  const V one = hn::Set(d, 1);
  return hn::IfThenElse(hn::Gt(hn::Abs(x), one), hn::CopySignToAbs(one, x), x);
}

struct Plain {
  static HWY_INLINE auto Apply(auto d, auto x) { return Acos(d, x); }
};

struct Saturated {
  static HWY_INLINE auto Apply(auto d, auto x) { return Acos(d, ClampToUnit(d, x)); }
};

struct Affine {
  template <class D, class V, class T = hn::TFromD<D>>
  static HWY_INLINE V Apply(D d, const Attributes& attributes, V x) {
    const V k = hn::Set(d, attributes.Get<T>(0));
    const V b = hn::Set(d, attributes.Get<T>(1));
    const bool saturate = attributes.Get<T>(2) != 0;
    return Fma(k, Acos(d, saturate ? ClampToUnit(d, x) : x), b);
  }
};

constexpr KernelTable kPlain = kUnary<Plain, float, double>;
constexpr KernelTable kSaturated = kUnary<Saturated, float, double>;
constexpr KernelTable kAffine = kUnary<Affine, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kAcos, kPlain);
FOOTHILL_REGISTER_ELEMENTWISE(kAcosSaturated, kSaturated);
FOOTHILL_REGISTER_ELEMENTWISE(kAcosAffine, kAffine);

}  // namespace foothill::ops
#endif
