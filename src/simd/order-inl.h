// Comparing and classifying elements of any dtype. Half types stay in their 16 bits, so a vector
// holds twice as many as it would of floats, and nothing is converted.
#if defined(FOOTHILL_SIMD_ORDER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_ORDER_INL_H
#undef FOOTHILL_SIMD_ORDER_INL_H
#else
#define FOOTHILL_SIMD_ORDER_INL_H
#endif

#include <limits>

#include "core/elements.h"
#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Tests of elements of type `T`, which a kernel loads as `Stored`. NaN is unordered, and -0 equals
/// +0. Only floating types have IsInf.
template <class T>
struct Order {
  using Stored = T;

  static HWY_INLINE auto IsNaN(auto d, [[maybe_unused]] auto x) {
    if constexpr (std::is_floating_point_v<T>) {
      return hn::IsNaN(x);
    } else {
      return hn::MaskFromVec(hn::Zero(d));
    }
  }
  static HWY_INLINE auto IsInf(auto /*d*/, auto x) { return hn::IsInf(x); }
  static HWY_INLINE auto Equal(auto /*d*/, auto a, auto b) { return hn::Eq(a, b); }
  static HWY_INLINE auto Less(auto /*d*/, auto a, auto b) { return hn::Lt(a, b); }
  static HWY_INLINE auto AtMost(auto /*d*/, auto a, auto b) {
    if constexpr (std::is_floating_point_v<T>) {
      return hn::Le(a, b);
    } else {
      return hn::Not(hn::Lt(b, a));
    }
  }
  static HWY_INLINE auto Infinity(auto d) { return hn::Set(d, std::numeric_limits<T>::infinity()); }
};

template <class Half>
requires kIsHalf<Half>
struct Order<Half> {
  using Stored = int16_t;

  static HWY_INLINE auto Infinity(auto d) {
    return hn::Set(d, std::is_same_v<Half, Float16> ? 0x7c00 : 0x7f80);
  }
  static HWY_INLINE auto Magnitude(auto d, auto x) { return hn::And(x, hn::Set(d, 0x7fff)); }

  /// An integer that is ordered as `x` is, unless that is NaN.
  static HWY_INLINE auto Rank(auto d, auto x) {
    const auto sign = hn::BroadcastSignBit(x);
    return hn::Xor(Magnitude(d, x), sign) - sign;
  }

  static HWY_INLINE auto IsNaN(auto d, auto x) { return hn::Gt(Magnitude(d, x), Infinity(d)); }
  static HWY_INLINE auto IsInf(auto d, auto x) { return hn::Eq(Magnitude(d, x), Infinity(d)); }
  static HWY_INLINE auto Unordered(auto d, auto a, auto b) {
    return hn::Gt(hn::Max(Magnitude(d, a), Magnitude(d, b)), Infinity(d));
  }
  static HWY_INLINE auto Equal(auto d, auto a, auto b) {
    return hn::AndNot(IsNaN(d, a), hn::Eq(Rank(d, a), Rank(d, b)));
  }
  static HWY_INLINE auto Less(auto d, auto a, auto b) {
    return hn::AndNot(Unordered(d, a, b), hn::Lt(Rank(d, a), Rank(d, b)));
  }
  static HWY_INLINE auto AtMost(auto d, auto a, auto b) {
    return hn::Not(hn::Or(Unordered(d, a, b), hn::Lt(Rank(d, b), Rank(d, a))));
  }
};

template <class T>
struct Order<Complex<T>> {
  using Part = Order<T>;
  using Stored = Complex<typename Part::Stored>;

  static HWY_INLINE auto IsNaN(auto d, auto z) {
    return hn::Or(Part::IsNaN(d, z.re), Part::IsNaN(d, z.im));
  }
  static HWY_INLINE auto IsInf(auto d, auto z) {
    return hn::Or(Part::IsInf(d, z.re), Part::IsInf(d, z.im));
  }
  static HWY_INLINE auto Equal(auto d, auto a, auto b) {
    return hn::And(Part::Equal(d, a.re, b.re), Part::Equal(d, a.im, b.im));
  }
};

/// `b` if it is larger than `a`, or smaller; otherwise, NaN on either side included, `a`.
template <class T, bool kTakesLarger, class D, class V>
HWY_INLINE V Beyond([[maybe_unused]] D d, V a, V b) {
  // x86 has just this instruction. Elsewhere, Max and Min treat NaN and zeros differently.
  constexpr bool kNative = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3;
  if constexpr (std::is_floating_point_v<T> ? kNative : !kIsHalf<T>) {
    return kTakesLarger ? hn::Max(b, a) : hn::Min(b, a);
  } else {
    return hn::IfThenElse(kTakesLarger ? Order<T>::Less(d, a, b) : Order<T>::Less(d, b, a), b, a);
  }
}

template <class T>
using Stored = typename Order<T>::Stored;

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
