// log, log2, log10 and log1p, float and double. Defined for every input.
//
// Method. x = 2^e m with m in [1, 2). A table of 8 floats or 16 doubles gives an inverse close to
// 1/m, with so few bits that r = m inverse - 1 is exact. Then
//   log(x) = (e log(2) - log(inverse)) + log(1 + r).
// The high parts of the first term add exactly. The first inverse is 1 and the last 1/2, so that
// term is 0 on both sides of x = 1. Elsewhere the second term is no larger than the result: either
// it has the result's exponent and the sum is exact, or its rounding costs at most 1/4 ULP.
// An argument u + v in two parts, such as 1 + x, adds v / u to the second term.
// log(1 + r): degree 6 for float and 10 for double, minimax in relative error; see
// tools/fit/log.sollya.
//
// Special   log(0) = -infinity, log(1) = +0, log1p(-0) = -0. NaN below the domain. log2 is exact
//           for powers of 2.
// Bound     1 ULP. Roundings add up to less than 0.9 ULP.
// Measured  log, float     0.7621 ULP at 0x1.131406p+0
//           log, double    0.7598 ULP at 0x1.090934aca3e67p+0
//           log2, float    0.7678 ULP at 0x1.c6988p-1
//           log2, double   0.7530 ULP at 0x1.f5c77473a7a09p-1
//           log10, float   0.7660 ULP at 0x1.143a58p+0
//           log10, double  0.7600 ULP at 0x1.0978399b2799ep+0
//           log1p, float   0.7658 ULP at 0x1.2fec4ap-4
//           log1p, double  0.7600 ULP at 0x1.20e09dc551c08p-5
//           Of all floats, and of 2^20 doubles.
#if defined(FOOTHILL_SIMD_LOG_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_LOG_INL_H
#undef FOOTHILL_SIMD_LOG_INL_H
#else
#define FOOTHILL_SIMD_LOG_INL_H
#endif

#include "simd/exponent-inl.h"
#include "simd/log_constants.h"
#include "simd/pair-inl.h"
#include "simd/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// x = 2^exponent (1 + r) / kInverses[index], exactly. |r| < 0.072 for float and 0.041 for double.
template <class V>
struct ReducedLog {
  V exponent;
  V index;  // For Lookup.
  V r;
};

template <class D, class V, class T = hn::TFromD<D>>
HWY_INLINE ReducedLog<V> ReduceLog(D d, Scaled<V> x) {
  constexpr const auto& kInverses = LogReduction<T>::kInverses;
  constexpr T kSteps = kInverses.size() - 1;
  const V index = Fma(x.mantissa, hn::Set(d, kSteps), hn::Set(d, kRoundingShift<T> - kSteps));
  return {x.exponent, index, Fms(x.mantissa, Lookup(d, kInverses, index), hn::Set(d, 1))};
}

/// The logarithm of x / (1 + r), to some 40 bits for float and 90 for double. The parts overlap:
/// `high` is a multiple of 2^-16 or of 2^-42.
template <LogBase kBase, class D, class V>
HWY_INLINE Pair<V> LeadingLog(D d, ReducedLog<V> x) {
  using Constants = LogConstants<hn::TFromD<D>, kBase>;
  const V high = Lookup(d, Constants::kHighs, x.index);
  const V low = Lookup(d, Constants::kLows, x.index);
  if constexpr (kBase == LogBase::kTwo) return {x.exponent + high, low};
  return {Fma(x.exponent, hn::Set(d, Constants::kHighs.back()), high),
          Fma(x.exponent, hn::Set(d, Constants::kLows.back()), low)};
}

/// lead + log(1 + r), for a reduced r. `p` is the polynomial of r.
template <LogBase kBase, class D, class V>
HWY_INLINE V PlusLog1p(D d, Pair<V> lead, V r, V p) {
  if constexpr (kBase == LogBase::kE) {
    return lead.high + (r + Fma(r * r, p, lead.low));
  } else {
    const V slope = hn::Set(d, LogConstants<hn::TFromD<D>, kBase>::kSlope);
    return lead.high + Fma(r, slope, Fma(r, p, lead.low));
  }
}

template <LogBase kBase, class D, class V>
HWY_INLINE V PlusLog1p(D d, Pair<V> lead, V r) {
  // Without a copy, GCC loads them for each vector.
  constexpr auto kTerms = LogConstants<hn::TFromD<D>, kBase>::kTerms;
  return PlusLog1p<kBase>(d, lead, r, Polynomial(d, r, kTerms));
}

template <LogBase kBase = LogBase::kE, class D, class V>
HWY_INLINE V Log(D d, V x) {
  const ReducedLog<V> reduced = ReduceLog(d, SplitExponent(d, x));
  return PlusLog1p<kBase>(d, LeadingLog<kBase>(d, reduced), reduced.r);
}

/// Of floats.
template <LogBase kBase, class D, class V, int kCount, size_t... kAt>
HWY_INLINE Several<V, kCount> Log(D d, Several<V, kCount> x, std::index_sequence<kAt...> vectors) {
  if (HWY_TARGET == HWY_AVX3 || HWY_UNLIKELY(!AreNormal(d, x.at[kAt]...))) {
    return {{Log<kBase>(d, x.at[kAt])...}};
  }
  const ReducedLog<V> reduced[] = {ReduceLog(d, SplitNormal(d, x.at[kAt]))...};
  const Pair<V> leads[] = {LeadingLog<kBase>(d, reduced[kAt])...};
  constexpr auto kTerms = LogConstants<float, kBase>::kTerms;
  const auto p = Polynomial(d, Several<V, kCount>{{reduced[kAt].r...}}, kTerms, vectors);
  return {{PlusLog1p<kBase>(d, leads[kAt], reduced[kAt].r, p.at[kAt])...}};
}

/// log(x (1 + excess)), where `excess` is finite and no more than a few rounding errors.
template <LogBase kBase = LogBase::kE, class D, class V>
HWY_INLINE V CorrectedLog(D d, Scaled<V> x, V excess) {
  const ReducedLog<V> reduced = ReduceLog(d, x);
  Pair<V> lead = LeadingLog<kBase>(d, reduced);
  if constexpr (kBase == LogBase::kE) {
    lead.low = lead.low + excess;
  } else {
    lead.low = Fma(excess, hn::Set(d, LogConstants<hn::TFromD<D>, kBase>::kSlope), lead.low);
  }
  return PlusLog1p<kBase>(d, lead, reduced.r);
}

/// An excess is NaN where the argument is 0 or infinite. Any finite value will do there.
template <class D, class V>
HWY_INLINE V FiniteExcess(D d, V excess) {
  return AtLeast(hn::Set(d, -1), excess);
}

template <class D, class V>
HWY_INLINE V Log1p(D d, V x) {
  // The sum's error comes out exact wherever it is large enough to count.
  const Pair<V> u = OrderedSum(hn::Set(d, 1), x);
  const V y = CorrectedLog(d, SplitExponent(d, u.high), FiniteExcess(d, u.low / u.high));
  return hn::OrAnd(y, x, hn::SignBit(d));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
