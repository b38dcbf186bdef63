#define HWY_TARGET_INCLUDE "ops/trigonometric/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/trigonometric/declarations.h"
#include "simd/asin-inl.h"
#include "simd/atan-inl.h"
#include "simd/complex_exp-inl.h"
#include "simd/sinc-inl.h"
#include "simd/sincos-inl.h"
#include "simd/tan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// One step of a kernel whose formula takes an angle and its ReducedAngle. Several vectors share
/// the test for huge angles, and are all reduced first, so that their long chains overlap.
template <class Formula, class /*Out*/, class T>
struct AngleStep {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  static constexpr int kVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
  static constexpr int kGroup = kVectors * hn::MaxLanes(D());
  static constexpr size_t kBytes = sizeof(T) * hn::MaxLanes(D());

  static HWY_INLINE void Run(const Attributes& /*attributes*/, std::byte* const* out, bool stream,
                             const std::byte* in) {
    if (HWY_LIKELY(TryModerate(in, out, stream, std::make_index_sequence<kVectors>()))) return;
    const D d;
#pragma GCC unroll 1
    for (size_t at = 0; at < kVectors * kBytes; at += kBytes) {
      const V x = Access<T>::Load(d, in + at);
      Store(Formula::Apply(d, x, Reduce(d, hn::Abs(x))), out, at, stream);
    }
  }

  static HWY_INLINE void Store(V y, std::byte* const* out, size_t at, bool stream) {
    Access<T>::Store(D(), y, out[0] + at, stream);
  }

  static HWY_INLINE void Store(const SinAndCos<V>& y, std::byte* const* out, size_t at,
                               bool stream) {
    Store(y.sin, out, at, stream);
    Store(y.cos, out + 1, at, stream);
  }

  template <size_t... kIndex>
  static HWY_INLINE bool TryModerate(const std::byte* in, std::byte* const* out, bool stream,
                                     std::index_sequence<kIndex...> /*vectors*/) {
    const D d;
    const V x[] = {Access<T>::Load(d, in + kIndex * kBytes)...};
    const V sum = (hn::Abs(x[kIndex]) + ...);  // Not Max, in which a NaN could hide a huge angle.
    if (!hn::AllTrue(d, hn::Lt(sum, hn::Set(d, SinCosConstants<T>::kHuge)))) return false;
    const ReducedAngle<V> angles[] = {ReduceModerate(d, hn::Abs(x[kIndex]))...};
    const std::array results = {Formula::Apply(d, x[kIndex], angles[kIndex])...};
    (Store(results[kIndex], out, kIndex * kBytes, stream), ...);
    return true;
  }
};

struct SineAndCosine {
  static HWY_INLINE auto Apply(auto d, auto x, const auto& angle) { return SinCos(d, x, angle); }
};

template <class T>
constexpr Kernel kSineAndCosine = KernelOf<AngleStep, SineAndCosine, Planes<T, 2>, T>::Describe();

template <class Formula, class T>
consteval Kernel KernelOfAngle() {
  Kernel kernel = KernelOf<AngleStep, Formula, T, T>::Describe();
  if constexpr (requires { Formula::kPlane; }) {
    kernel.pair = &kSineAndCosine<T>;
    kernel.plane = Formula::kPlane;
  }
  return kernel;
}

template <class Formula>
constexpr KernelTable kOfAngle = {{DType::kFloat, KernelOfAngle<Formula, float>()},
                                  {DType::kDouble, KernelOfAngle<Formula, double>()}};

struct Sine {
  static constexpr int kPlane = 0;
  static HWY_INLINE auto Apply(auto d, auto x, const auto& angle) {
    return SinCos(d, x, angle).sin;
  }
};

struct Cosine {
  static constexpr int kPlane = 1;
  static HWY_INLINE auto Apply(auto d, auto x, const auto& angle) {
    return SinCos(d, x, angle).cos;
  }
};

struct Tangent {
  static HWY_INLINE auto Apply(auto d, auto x, const auto& angle) { return Tan(d, x, angle); }
};

struct ComplexSine {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexSin(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::sin(z); }
};

struct ComplexCosine {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexCos(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::cos(z); }
};

struct ComplexTangent {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexTan(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::tan(z); }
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

constexpr KernelTable kSine = kOfAngle<Sine> + kComplexFunction<ComplexSine>;
constexpr KernelTable kCosine = kOfAngle<Cosine> + kComplexFunction<ComplexCosine>;
constexpr KernelTable kTangent = kOfAngle<Tangent> + kComplexFunction<ComplexTangent>;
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
