// z to the power w, for complex numbers.
//
// Method. exp(w log z), but for two kinds of real w. A whole one up to kMostFactors in size takes
// products, which are faster and keep i^2 real. One half takes the square root.
//
// Special   Anything to the power 0 is 1, as is 1 to any. The cut is that of the logarithm. A
//           result that is not finite means nothing: the caller must compute it in another way.
// Bound     8 ULP of |out| (1 + |w| (1 + |log z|)), since exp magnifies the error of its argument.
// Measured  pow, double  1.7644 ULP at z = -0x1.9693453b49bd2p+0+0x1.683db0b1aa926p+1i,
//                                      w = 0x1.38479546ee097p+4+0x1.80bdd5d5f9284p-5i
//           Of 2^20 samples.
#if defined(FOOTHILL_SIMD_COMPLEX_POW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_COMPLEX_POW_INL_H
#undef FOOTHILL_SIMD_COMPLEX_POW_INL_H
#else
#define FOOTHILL_SIMD_COMPLEX_POW_INL_H
#endif

#include <limits>

#include "simd/complex_exp-inl.h"
#include "simd/complex_log-inl.h"
#include "simd/complex_pow.h"
#include "simd/complex_root-inl.h"
#include "simd/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class Mask, class V>
HWY_INLINE ComplexVec<V> Choose(Mask mask, ComplexVec<V> yes, ComplexVec<V> no) {
  return {hn::IfThenElse(mask, yes.re, no.re), hn::IfThenElse(mask, yes.im, no.im)};
}

/// NaN or infinite if a product of parts overflows.
template <class V>
HWY_INLINE ComplexVec<V> FiniteProduct(ComplexVec<V> a, ComplexVec<V> b) {
  return {CompensatedDifference(a.re, b.re, a.im, b.im),
          CompensatedDifference(a.re, b.im, hn::Neg(a.im), b.re)};
}

/// By squaring, for a whole `n` up to kMostFactors in size.
template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE ComplexVec<V> WholePower(D d, ComplexVec<V> z, V n) {
  const V zero = hn::Zero(d);
  ComplexVec<V> power{hn::Set(d, 1), zero};
  auto started = hn::Lt(zero, zero);  // A product with 1 would lose the sign of a zero.
  for (V rest = hn::Abs(n);; z = FiniteProduct(z, z)) {
    const V half = rest * hn::Set(d, 0.5);
    rest = hn::Floor(half);
    const auto odd = hn::Lt(rest, half);
    power = Choose(odd, hn::AllFalse(d, started) ? z : Choose(started, FiniteProduct(power, z), z),
                   power);
    started = hn::Or(started, odd);
    if (hn::AllTrue(d, hn::Eq(rest, zero))) break;
  }
  const auto negative = hn::Lt(n, zero);
  if (hn::AllFalse(d, negative)) return power;

  const V norm = Fma(power.re, power.re, power.im * power.im);
  const auto normal =
      hn::And(hn::Ge(norm, hn::Set(d, std::numeric_limits<T>::min())), hn::Lt(norm, hn::Inf(d)));
  const V divisor = hn::IfThenElse(normal, norm, hn::NaN(d));
  return Choose(negative, ComplexVec<V>{power.re / divisor, hn::Neg(power.im) / divisor}, power);
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexPow(D d, ComplexVec<V> z, ComplexVec<V> w) {
  const V zero = hn::Zero(d);
  const ComplexVec<V> one{hn::Set(d, 1), zero};
  const auto real = hn::Eq(w.im, zero);
  const auto few = hn::Le(hn::Abs(w.re), hn::Set(d, kMostFactors));
  const auto whole = hn::And(hn::And(real, few), hn::Eq(hn::Floor(w.re), w.re));
  const auto root = hn::And(real, hn::Eq(w.re, hn::Set(d, 0.5)));

  ComplexVec<V> power = one;
  if (!hn::AllTrue(d, hn::Or(whole, root))) {
    const ComplexVec<V> log = ComplexLog(d, z);
    const V angle = w.re * log.im;  // For a real w, adding 0 would lose the sign of a zero.
    power = ComplexExp(d, ComplexVec<V>{Fms(w.re, log.re, w.im * log.im),
                                        hn::IfThenElse(real, angle, Fma(w.im, log.re, angle))});
  }
  if (!hn::AllFalse(d, whole)) {
    power = Choose(whole, WholePower(d, z, hn::IfThenElseZero(whole, w.re)), power);
  }
  if (!hn::AllFalse(d, root)) power = Choose(root, ComplexSqrt(d, z), power);
  return Choose(hn::And(hn::Eq(z.re, one.re), hn::Eq(z.im, zero)), one, power);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
