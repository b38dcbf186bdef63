// Complex multiplication and division.
#if defined(FOOTHILL_SIMD_COMPLEX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_COMPLEX_INL_H
#undef FOOTHILL_SIMD_COMPLEX_INL_H
#else
#define FOOTHILL_SIMD_COMPLEX_INL_H
#endif

#include <limits>

#include "simd/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class V>
HWY_INLINE ComplexVec<V> ComplexMul(ComplexVec<V> a, ComplexVec<V> b) {
  return {DifferenceOfProducts(a.re, b.re, a.im, b.im), SumOfProducts(a.re, b.im, a.im, b.re)};
}

/// A complex value as `unit` times 2^`exponent`, with the larger part of `unit` near 1.
template <class D>
struct Normalized {
  ComplexVec<hn::Vec<D>> unit;
  hn::Vec<hn::RebindToSigned<D>> exponent;  // In the place of a float's exponent field.
};

template <class D, class V>
HWY_INLINE Normalized<D> Normalize(D d, ComplexVec<V> z) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  const hn::RebindToSigned<D> di;
  const V field = hn::Set(d, Limits::infinity());
  const V larger = hn::Max(hn::And(z.re, field), hn::And(z.im, field));
  const V power = hn::Clamp(larger, hn::Set(d, Limits::min()), hn::Set(d, 1 / Limits::min()));
  const auto one = hn::BitCast(di, hn::Set(d, 1));
  const auto exponent = hn::BitCast(di, power) - one;
  const V inverse = hn::BitCast(d, one - exponent);
  return {{z.re * inverse, z.im * inverse}, exponent};
}

/// a / b. Both are scaled first, so nothing overflows or vanishes unless the quotient does. A real
/// divisor divides each part on its own, and a finite value over an infinite one is 0.
template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexDiv(D d, ComplexVec<V> a, ComplexVec<V> b) {
  constexpr int kFractionBits = std::numeric_limits<hn::TFromD<D>>::digits - 1;
  const V one = hn::Set(d, 1);
  const Normalized<D> top = Normalize(d, a);
  const Normalized<D> bottom = Normalize(d, b);
  const ComplexVec<V> x = top.unit;
  ComplexVec<V> y = bottom.unit;

  // The scale can pass the range of one float, so it is applied in two halves.
  const auto exponent = top.exponent - bottom.exponent;
  const auto half = hn::ShiftLeft<kFractionBits>(hn::ShiftRight<kFractionBits + 1>(exponent));
  const auto one_bits = hn::BitCast(hn::RebindToSigned<D>(), one);
  V first = hn::BitCast(d, one_bits + half);
  V second = hn::BitCast(d, one_bits + (exponent - half));

  const auto infinite = hn::Or(hn::IsInf(b.re), hn::IsInf(b.im));
  if (HWY_UNLIKELY(!hn::AllFalse(d, infinite))) {
    const V direction_re = hn::CopySign(hn::IfThenElseZero(hn::IsInf(b.re), one), b.re);
    const V direction_im = hn::CopySign(hn::IfThenElseZero(hn::IsInf(b.im), one), b.im);
    y = {hn::IfThenElse(infinite, direction_re, y.re),
         hn::IfThenElse(infinite, direction_im, y.im)};
    first = hn::IfThenZeroElse(infinite, first);
  }

  const auto real = hn::Eq(b.im, hn::Zero(d));
  const V re = hn::IfThenElse(real, a.re, SumOfProducts(x.re, y.re, x.im, y.im));
  const V im = hn::IfThenElse(real, a.im, DifferenceOfProducts(x.im, y.re, x.re, y.im));
  const V norm = hn::IfThenElse(real, b.re, SumOfProducts(y.re, y.re, y.im, y.im));
  first = hn::IfThenElse(real, one, first);
  second = hn::IfThenElse(real, one, second);
  return {re / norm * first * second, im / norm * first * second};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
