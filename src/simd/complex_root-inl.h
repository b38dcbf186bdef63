// The square root of z = x + iy and its reciprocal, in float and double parts.
//
// Method. The larger part of the root is t = sqrt((|z| + |x|) / 2), in which nothing cancels, and
// the other is |y| / 2t. The first is the real part unless x < 0. The reciprocal is the root's
// conjugate over |z|.
//
// Special   The cut runs left from 0, and the sign of a zero y chooses its side. A result that is
//           not finite means nothing: the caller must compute it in another way. That happens if z
//           is not finite, or |z| is at either end of the normal range or beyond, but not for
//           sqrt(0).
// Bound     In ULP of the result's magnitude: 3 for sqrt and 6 for rsqrt. The tests also hold each
//           part of sqrt to that in its own ULP.
// Measured  sqrt, float    1.3712 ULP at -0x1.76e83ep-3-0x1.8c4c62p+3i
//           sqrt, double   1.4138 ULP at -0x1.6f552e93fbdd1p-6-0x1.8b5d6f97658cbp+5i
//           rsqrt, float   2.7205 ULP at 0x1.007ee2p+0-0x1.efd288p-6i
//           rsqrt, double  2.8758 ULP at 0x1.89e76bafc0572p-5-0x1.06d906e7694p+4i
//           Of 2^17 samples.
#if defined(FOOTHILL_SIMD_COMPLEX_ROOT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_COMPLEX_ROOT_INL_H
#undef FOOTHILL_SIMD_COMPLEX_ROOT_INL_H
#else
#define FOOTHILL_SIMD_COMPLEX_ROOT_INL_H
#endif

#include <limits>

#include "simd/hypot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// `size` is |z|.
template <class D, class V>
HWY_INLINE ComplexVec<V> RootOfSize(D d, ComplexVec<V> z, V size) {
  const V zero = hn::Zero(d);
  const V larger = hn::Sqrt((size + hn::Abs(z.re)) * hn::Set(d, 0.5));
  const auto tiny = hn::Lt(size, hn::Set(d, 2 * std::numeric_limits<hn::TFromD<D>>::min()));
  const V if_tiny = hn::IfThenZeroElse(hn::Eq(size, zero), hn::NaN(d));
  const V smaller = hn::IfThenElse(tiny, if_tiny, hn::Abs(z.im) / (larger + larger));
  const auto left = hn::Lt(z.re, zero);
  return {hn::IfThenElse(left, smaller, larger),
          hn::CopySignToAbs(hn::IfThenElse(left, larger, smaller), z.im)};
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexSqrt(D d, ComplexVec<V> z) {
  return RootOfSize(d, z, Hypot(d, z.re, z.im));
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexRsqrt(D d, ComplexVec<V> z) {
  const V size = Hypot(d, z.re, z.im);
  const ComplexVec<V> root = RootOfSize(d, z, size);
  return {root.re / size, hn::Neg(root.im) / size};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
