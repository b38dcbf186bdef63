// What Highway lacks, or does differently from one target to the next.
#if defined(FOOTHILL_SIMD_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_VECTOR_INL_H
#undef FOOTHILL_SIMD_VECTOR_INL_H
#else
#define FOOTHILL_SIMD_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Always give these two their values in braces. On Arm, g++ compiles an implicit constructor
// without the target's options, and then cannot inline a vector's own.

/// One vector for each of several related values.
template <class V, int kCount>
struct Several {
  V at[kCount];
};

template <class V>
struct ComplexVec {
  V re;
  V im;
};

/// a * b + c with one rounding, on every target. Highway's MulAdd rounds twice where the CPU has
/// no such instruction, which would give other bits there.
template <class V>
HWY_INLINE V Fma(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR
  return V(std::fma(a.raw, b.raw, c.raw));
#else
  return hn::MulAdd(a, b, c);
#endif
}

/// c - a * b with one rounding.
template <class V>
HWY_INLINE V NegFma(V a, V b, V c) {
  if constexpr (HWY_NATIVE_FMA) return hn::NegMulAdd(a, b, c);
  return Fma(hn::Neg(a), b, c);
}

/// a * b - c with one rounding.
template <class V>
HWY_INLINE V Fms(V a, V b, V c) {
  if constexpr (HWY_NATIVE_FMA && HWY_ARCH_X86) return hn::MulSub(a, b, c);
  return Fma(a, b, hn::Neg(c));  // On Arm, MulSub negates its result, and so an exact zero.
}

/// A polynomial with more terms runs as two chains, of even and odd ones, to halve its latency.
inline constexpr size_t kMostTermsInOneChain = 6;

/// c[0] + c[1] z + c[2] z^2 + ...
template <class D, class V, class T, size_t kTerms>
HWY_INLINE V Polynomial(D d, V z, const std::array<T, kTerms>& c) {
  constexpr size_t kChains = kTerms > kMostTermsInOneChain ? 2 : 1;
  const V step = kChains == 2 ? z * z : z;
  V chain[kChains];
#pragma GCC unroll 32
  for (size_t done = 0; done < kTerms; ++done) {
    const size_t i = kTerms - 1 - done;
    const V term = hn::Set(d, c[i]);
    chain[i % kChains] = done < kChains ? term : Fma(chain[i % kChains], step, term);
  }
  return kChains == 2 ? Fma(chain[kChains - 1], z, chain[0]) : chain[0];
}

/// The same bits for several vectors, which take turns at each term to keep the CPU busy.
template <class D, class V, int kCount, class T, size_t kTerms, size_t... kAt>
HWY_INLINE Several<V, kCount> Polynomial(D d, Several<V, kCount> z, const std::array<T, kTerms>& c,
                                         std::index_sequence<kAt...> /*vectors*/) {
  static_assert(kTerms <= kMostTermsInOneChain);
  V p[] = {(void(kAt), hn::Set(d, c.back()))...};
#pragma GCC unroll 32
  for (size_t i = kTerms - 1; i > 0; --i) {
    ((p[kAt] = Fma(p[kAt], z.at[kAt], hn::Set(d, c[i - 1]))), ...);
  }
  return {{p[kAt]...}};
}

/// a * b for floats, and its low bits for unsigned lanes of any width. Highway lacks 8-bit lanes.
template <class D, class V>
HWY_INLINE V WrappingMul([[maybe_unused]] D d, V a, V b) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    const hn::RepartitionToWide<D> wide;
    const auto a_wide = hn::BitCast(wide, a);
    const auto b_wide = hn::BitCast(wide, b);
    const auto low_byte = hn::Set(wide, 0xff);
    const auto odd = hn::ShiftRight<8>(a_wide) * hn::AndNot(low_byte, b_wide);
    return hn::BitCast(d, hn::OrAnd(odd, a_wide * b_wide, low_byte));
  } else
#endif
  {
    return a * b;
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
