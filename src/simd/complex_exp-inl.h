// exp and the hyperbolic and circular functions of z = x + iy, in float and double parts.
//
// Method. Each part is a product or a quotient of real functions, so nothing cancels:
//   exp z    exp x (cos y + i sin y)
//   sinh z   sinh x cos y + i cosh x sin y, and cosh z likewise
//   tanh z   (u (1 + q) + 4i q sin y cos y) / (u^2 + 4 q cos^2 y) for x >= 0, where one reduction
//            gives q = exp(-2 x) and u = 1 - q
// sin, cos and tan are those of iz, turned back.
//
// Special   Zeros have the signs of C99. A result that is not finite means nothing: the caller must
//           compute it in another way. That needs a z that is not finite, or a huge factor.
// Bound     In ULP of the result's magnitude: 4 for exp, sinh and cosh, 5 for sin and cos, and 10
//           for tanh and tan. The tests also hold each part to that in its own ULP.
// Measured  exp, float    1.5956 ULP at -0x1.016608p-6-0x1.efb9bcp-1i
//           exp, double   1.4745 ULP at -0x1.82f055245cb54p-6-0x1.603e2e56e16dp+4i
//           sinh, float   2.1861 ULP at 0x1.b86cc6p-2+0x1.812264p+5i
//           sinh, double  2.1056 ULP at 0x1.22da93515af88p-6-0x1.c257053318d21p+3i
//           cosh, float   2.2309 ULP at 0x1.b7e288p-2-0x1.323a7ep+1i
//           cosh, double  2.1959 ULP at -0x1.2dd821d58a642p-6+0x1.47212da880f7p+5i
//           tanh, float   3.3287 ULP at 0x1.92bde4p-3+0x1.e2aa96p-5i
//           tanh, double  3.0865 ULP at -0x1.82e08a1ae5affp-3-0x1.611711deb7254p+4i
//           sin, float    2.1774 ULP at -0x1.eb3688p-1-0x1.b99208p-5i
//           sin, double   2.2767 ULP at -0x1.88e848b73963bp+0-0x1.564fd6775f506p-6i
//           cos, float    2.1957 ULP at -0x1.493324p+1-0x1.61f1a2p-4i
//           cos, double   2.3210 ULP at 0x1.c2f15141a2245p-3+0x1.40b321d1d2cb5p-6i
//           tan, float    3.0333 ULP at 0x1.95d3cep-6-0x1.adfedep-3i
//           tan, double   3.4769 ULP at -0x1.0ed62fdf69b98p-5-0x1.f197eb14e0418p-3i
//           Of 2^17 samples.
#if defined(FOOTHILL_SIMD_COMPLEX_EXP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_COMPLEX_EXP_INL_H
#undef FOOTHILL_SIMD_COMPLEX_EXP_INL_H
#else
#define FOOTHILL_SIMD_COMPLEX_EXP_INL_H
#endif

#include "simd/hyperbolic-inl.h"
#include "simd/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexExp(D d, ComplexVec<V> z) {
  const SinAndCos<V> turn = SinCos(d, z.im);
  const V size = Exp(d, z.re);
  return {size * turn.cos, size * turn.sin};
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexSinh(D d, ComplexVec<V> z) {
  const SinAndCos<V> turn = SinCos(d, z.im);
  const Hyperbolic<V> of_size = SinhCoshOfSize(d, z.re);
  return {hn::CopySignToAbs(of_size.sinh, z.re) * turn.cos, of_size.cosh * turn.sin};
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexCosh(D d, ComplexVec<V> z) {
  const SinAndCos<V> turn = SinCos(d, z.im);
  const Hyperbolic<V> of_size = SinhCoshOfSize(d, z.re);
  return {of_size.cosh * turn.cos, hn::CopySignToAbs(of_size.sinh, z.re) * turn.sin};
}

template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE ComplexVec<V> ComplexTanh(D d, ComplexVec<V> z) {
  const SinAndCos<V> turn = SinCos(d, z.im);
  const V exponent = hn::Abs(z.re) * hn::Set(d, -2);
  const ReducedExp<V> e = ReduceExp(d, AtLeast(exponent, hn::Set(d, -ExpConstants<T>::kLimit)));
  const V power = ScaleByPowerOfTwo(d, e.power, e.k);
  const V rest = Fma(power, e.high, power * PlusExpTail(d, e.low, e.high + e.low));
  const V q = power + rest;
  const V u = (hn::Set(d, 1) - power) - rest;
  const V factor = hn::Set(d, 4) * q * turn.cos;
  const V divisor = Fma(u, u, factor * turn.cos);
  return {hn::CopySignToAbs(Fma(u, q, u) / divisor, z.re), factor * turn.sin / divisor};
}

/// i times the conjugate.
template <class V>
HWY_INLINE ComplexVec<V> Mirrored(ComplexVec<V> z) {
  return {z.im, z.re};
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexSin(D d, ComplexVec<V> z) {
  return Mirrored(ComplexSinh(d, Mirrored(z)));
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexCos(D d, ComplexVec<V> z) {
  return ComplexCosh(d, ComplexVec<V>{hn::Neg(z.im), z.re});
}

template <class D, class V>
HWY_INLINE ComplexVec<V> ComplexTan(D d, ComplexVec<V> z) {
  return Mirrored(ComplexTanh(d, Mirrored(z)));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
