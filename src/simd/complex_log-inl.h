// log, log2 and log10 of z = x + iy, in float and double parts.
//
// Method. log(x^2 + y^2) / 2 + i atan2(y, x). The sum of squares is held exactly, in four terms.
// The first is reduced as in log-inl.h, and the others join its r from the largest down. Each such
// sum is exact if it cancels, so the real part keeps its digits next to the unit circle.
//
// Special   The cut runs left from 0, and the sign of a zero y chooses its side. The result is NaN,
//           and the caller must compute it in another way, unless the sum of squares is well within
//           the normal range.
// Bound     In ULP of the result's magnitude: 4 for log, and 5 for the others. The tests also hold
//           each part to that in its own ULP.
// Measured  log, float     1.3943 ULP at -0x1.ce925p-3+0x1.231afap+0i
//           log, double    1.1576 ULP at -0x1.d1c760895d524p-2-0x1.18c9418d2cd02p+0i
//           log2, float    1.9232 ULP at -0x1.895416p-1+0x1.9d317ap+0i
//           log2, double   2.0847 ULP at -0x1.c5f93b9f4df51p-1+0x1.bcdfe2398f8cfp+0i
//           log10, float   2.7126 ULP at -0x1.047b6cp-2+0x1.9b35f6p-2i
//           log10, double  2.5102 ULP at -0x1.1090f53f4fb1ap-1+0x1.e3f810a6ff35dp-1i
//           Of 2^17 samples.
#if defined(FOOTHILL_SIMD_COMPLEX_LOG_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_COMPLEX_LOG_INL_H
#undef FOOTHILL_SIMD_COMPLEX_LOG_INL_H
#else
#define FOOTHILL_SIMD_COMPLEX_LOG_INL_H
#endif

#include <numbers>

#include "simd/atan-inl.h"
#include "simd/log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class T, LogBase kBase>
inline constexpr T kLogOfE = kBase == LogBase::kE     ? 1
                             : kBase == LogBase::kTwo ? std::numbers::log2e_v<T>
                                                      : std::numbers::log10e_v<T>;

template <LogBase kBase = LogBase::kE, class D, class V, class T = hn::TFromD<D>>
HWY_INLINE ComplexVec<V> ComplexLog(D d, ComplexVec<V> z) {
  const Pair<V> of_re = ExactProduct(z.re, z.re);
  const Pair<V> of_im = ExactProduct(z.im, z.im);
  const Pair<V> highs = ExactSum(of_re.high, of_im.high);
  const Pair<V> lows = ExactSum(of_re.low, of_im.low);
  const ReducedLog<V> reduced = ReduceLog(d, SplitExponent(d, highs.high));
  const V inverse = Lookup(d, LogReduction<T>::kInverses, reduced.index);
  const V scale = ScaleNormal(d, inverse, hn::Neg(reduced.exponent));
  const V r = Fma(lows.low, scale, Fma(lows.high, scale, Fma(highs.low, scale, reduced.r)));
  const V of_norm = PlusLog1p<kBase>(d, LeadingLog<kBase>(d, reduced), r);

  const V reach = hn::Set(d, kExponentBias<T> - 3);
  const auto in_range = hn::Lt(hn::Abs(reduced.exponent), reach);
  const V angle = Atan2(d, z.im, z.re) * hn::Set(d, kLogOfE<T, kBase>);
  return {hn::IfThenElse(in_range, of_norm * hn::Set(d, 0.5), hn::NaN(d)), angle};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
