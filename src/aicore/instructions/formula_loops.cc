// Plain loops, which the compiler vectorises, and the library's own vector math.

// Arm's header and Ascend C's both define this name.
#if defined(__aarch64__)
#define bfloat16_t arm_bfloat16_t
#include <arm_neon.h>
#undef bfloat16_t
#endif

#define HWY_TARGET_INCLUDE "aicore/instructions/formula_loops.cc"
#include <hwy/foreach_target.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "aicore/instructions/formula_loops.h"
#include "simd/acos-inl.h"
#include "simd/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using aicore::Formula;
using enum aicore::Formula;

/// Keeps 10 significant bits: an error of up to 2e-3, where devices are reported to have 3e-3.
template <class T>
HWY_INLINE T Roughly(T x) {
  using Bits = hwy::MakeUnsigned<T>;
  constexpr int kDropped = std::numeric_limits<T>::digits - 10;
  return std::bit_cast<T>(std::bit_cast<Bits>(x) >> kDropped << kDropped);
}

template <Formula kFormula, class T>
HWY_INLINE T OfReals(T a, T b, T c) {
  switch (kFormula) {
    case kAdd:
      return a + b;
    case kSub:
      return a - b;
    case kMul:
      return a * b;
    case kDiv:
      return a / b;
    case kProductPlusC:
      return std::fma(a, b, c);
    case kScaledCPlusB:
      return std::fma(a, c, b);
    case kAbs:
      return std::abs(a);
    case kSqrt:
      return std::sqrt(a);
    case kRoughReciprocal:
      return Roughly(1 / a);
    case kRoughRsqrt:
      return Roughly(1 / std::sqrt(a));
    case kRint:
      return std::rint(a);
    case kRound:
      return std::trunc(a + std::copysign(T{0.5} - std::numeric_limits<T>::epsilon() / 4, a));
    case kFloor:
      return std::floor(a);
    case kCeil:
      return std::ceil(a);
    case kTrunc:
      return std::trunc(a);
    default:
      return a;
  }
}

template <Formula kFormula, class T>
HWY_INLINE T OfIntegers(T a, T b, T c) {
  using U = std::make_unsigned_t<T>;
  constexpr U kLastBit = 8 * sizeof(T) - 1;
  const U x = a;
  const U y = b;
  switch (kFormula) {
    case kAdd:
      return x + y;
    case kSub:
      return x - y;
    case kMul:
      return x * y;
    case kProductPlusC:
      return x * y + c;
    case kScaledCPlusB:
      return x * c + y;
    case kAbs:
      return a < 0 ? 0 - x : x;
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kNot:
      return ~a;
    case kShiftLeft:
      return y > kLastBit ? 0 : x << y;
    case kShiftRight:
      return a >> std::min(y, kLastBit);
    default:
      return a;
  }
}

template <Formula kFormula, class T>
HWY_INLINE T Of(T a, T b, T c) {
  if constexpr (kFormula == kAddRelu) return Of<kRelu>(Of<kAdd>(a, b, c), b, c);
  if constexpr (kFormula == kSubRelu) return Of<kRelu>(Of<kSub>(a, b, c), b, c);
  if constexpr (kFormula == kLeakyRelu) return a < 0 ? Of<kMul>(a, b, c) : a;
  switch (kFormula) {
    case kMin:
      return b < a || std::isnan(b) ? b : a;
    case kMax:
      return b > a || std::isnan(b) ? b : a;
    case kRelu:
      return a < 0 ? 0 : a;
    case kSign:
      return (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0);
    case kLess:
      return a < b ? 1 : 0;
    case kGreater:
      return a > b ? 1 : 0;
    case kEqual:
      return a == b ? 1 : 0;
    case kLessOrEqual:
      return a <= b ? 1 : 0;
    case kGreaterOrEqual:
      return a >= b ? 1 : 0;
    case kNotEqual:
      return a != b ? 1 : 0;
    default:
      break;
  }
  if constexpr (std::is_integral_v<T>) {
    return OfIntegers<kFormula>(a, b, c);
  } else {
    return OfReals<kFormula>(a, b, c);
  }
}

template <Formula kFormula, class T>
void PlainLoop(void* result, const void* a, const void* b, const void* c, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<T*>(result)[i] = Of<kFormula>(
        static_cast<const T*>(a)[i], static_cast<const T*>(b)[i], static_cast<const T*>(c)[i]);
  }
}

template <Formula kFormula, class D, class T>
HWY_INLINE void MathStep(D d, const T* source, T* result) {
  const auto x = hn::LoadU(d, source);
  if constexpr (kFormula == kAcos) hn::StoreU(Acos(d, x), d, result);
  if constexpr (kFormula == kSin) hn::StoreU(SinCos(d, x).sin, d, result);
  if constexpr (kFormula == kCos) hn::StoreU(SinCos(d, x).cos, d, result);
}

template <Formula kFormula, class T>
void MathLoop(void* result, const void* a, const void* /*b*/, const void* /*c*/, int64_t count) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const auto* from = static_cast<const T*>(a);
  auto* to = static_cast<T*>(result);
  for (; count >= lanes; count -= lanes, from += lanes, to += lanes)
    MathStep<kFormula>(d, from, to);
  if (count == 0) return;
  T tail[hn::MaxLanes(d)] = {};
  std::memcpy(tail, from, count * sizeof(T));
  MathStep<kFormula>(d, tail, tail);
  std::memcpy(to, tail, count * sizeof(T));
}

template <Formula kFormula, class T>
constexpr aicore::FormulaLoops::Loop LoopFor() {
  constexpr bool kMath = kFormula >= kSin && kFormula <= kAcos;
  constexpr bool kBitwise = kFormula >= kAnd && kFormula <= kShiftRight;
  constexpr bool kReal =
      kMath || kFormula == kDiv || (kFormula >= kSqrt && kFormula <= kRoughRsqrt);
  if constexpr (std::is_integral_v<T> ? kReal : kBitwise) {
    return nullptr;
  } else if constexpr (kMath) {
    return MathLoop<kFormula, T>;
  } else {
    return PlainLoop<kFormula, T>;
  }
}

template <class T, int... kIndex>
constexpr auto LoopsFor(std::integer_sequence<int, kIndex...> /*formulas*/) {
  return std::array{LoopFor<static_cast<Formula>(kIndex), T>()...};
}

aicore::OffsetSummary Summarize(const std::byte* offsets, int64_t count) {
  aicore::OffsetSummary summary = {UINT32_MAX, 0, 0};
  for (int64_t i = 0; i < count; ++i) {
    const uint32_t offset = reinterpret_cast<const uint32_t*>(offsets)[i];
    summary = {std::min(summary.least, offset), std::max(summary.greatest, offset),
               summary.bits | offset};
  }
  return summary;
}

constexpr auto kAll = std::make_integer_sequence<int, aicore::kFormulas>();
constexpr aicore::FormulaLoops kLoops = {{LoopsFor<float>(kAll), LoopsFor<double>(kAll),
                                          LoopsFor<int32_t>(kAll), LoopsFor<int64_t>(kAll)},
                                         Summarize};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::aicore {

constinit const PerTarget<FormulaLoops> kFormulaLoops = FOOTHILL_PER_TARGET(kLoops);

}  // namespace foothill::aicore
#endif
