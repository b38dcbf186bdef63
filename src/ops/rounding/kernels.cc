#define HWY_TARGET_INCLUDE "ops/rounding/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "ops/rounding/decimals.h"
#include "simd/order-inl.h"
#include "simd/whole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

template <Toward kWay>
struct Whole {
  static HWY_INLINE auto Apply(auto d, auto x) { return ToWhole<kWay>(d, x); }
};

struct Fraction {
  static HWY_INLINE auto Apply(auto d, auto x) { return x - ToWhole<Toward::kZero>(d, x); }
};

// Rounding to `decimals` places, where p = 10^|decimals| is exact. Defined for every input.
//
// Method. Scale x by p, round to a whole n, and scale back, which rounds once. The scaled value is
// itself rounded, but that can only mislead if it lands on a tie; there the sign of its exact
// error decides. From 2^digits on, the places are finer than the spacing at x, and x is the result.
//
// Special   Zeros, infinities and NaN are kept, and a zero result has the sign of x.
// Bound     0.5 ULP; the tests enforce it.
struct Decimals {
  template <class D, class V>
  static HWY_INLINE V Apply(D d, const Attributes& attributes, V x) {
    using T = hn::TFromD<D>;
    const bool divides = attributes.Get<T>(0) < 0;
    const V power = hn::Set(d, attributes.Get<T>(1));
    const V scaled = divides ? x / power : x * power;
    const V error = divides ? NegFma(scaled, power, x) : Fms(x, power, scaled);
    const V even = ToWhole<Toward::kNearestEven>(d, scaled);
    const V half = hn::Set(d, 0.5);
    const auto false_tie =
        hn::AndNot(hn::Eq(error, hn::Zero(d)), hn::Eq(hn::Abs(scaled - even), half));
    const V n = hn::IfThenElse(false_tie, scaled + hn::CopySign(half, error), even);
    const V rounded = hn::CopySign(divides ? n * power : n / power, x);
    const V limit = hn::Set(d, 2 / std::numeric_limits<T>::epsilon());
    return hn::IfThenElse(hn::Lt(hn::Abs(scaled), limit), rounded, x);
  }
};

struct FarDecimals {
  template <class T>
  static HWY_INLINE T Apply(auto /*d*/, const Attributes& attributes, T x) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(ops::RoundInteger(x, attributes.Get<int64_t>(0)));
    } else {
      return ops::RoundAsText(x, attributes.Get<int64_t>(0));
    }
  }
};

template <class... T>
constexpr KernelTable kFarDecimalsOf = {{DTypeOf<T>(), kElementKernel<FarDecimals, T, T>}...};

struct Negated {
  template <class D>
  static HWY_INLINE hn::Vec<D> Apply(D d, hn::Vec<D> x) {
    return hn::Zero(d) - x;
  }
};

/// Negates the floats that a lane holds.
template <uint64_t kSignBits>
struct Flipped {
  template <class D>
  static HWY_INLINE hn::Vec<D> Apply(D d, hn::Vec<D> x) {
    return hn::Xor(x, hn::Set(d, kSignBits));
  }

  template <class V>
  static HWY_INLINE Several<V, 2> Apply(auto d, Several<V, 2> z) {
    return {{Apply(d, z.at[0]), Apply(d, z.at[1])}};
  }
};

template <class T>
struct Signum {
  template <class V>
  static HWY_INLINE V Apply(auto d, V x) {
    constexpr int kOne = std::is_same_v<T, Float16> ? 0x3c00 : kIsHalf<T> ? 0x3f80 : 1;
    const V one = hn::Set(d, kOne);
    const V minus_one = kIsHalf<T> ? hn::Or(one, hn::SignBit(d)) : hn::Zero(d) - one;
    return hn::IfThenElse(Order<T>::Less(d, x, hn::Zero(d)), minus_one,
                          hn::IfThenElseZero(Order<T>::Less(d, hn::Zero(d), x), one));
  }
};

template <class Formula>
constexpr KernelTable kIntegers =
    kUnary<Formula, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign();

template <Toward kWay>
constexpr KernelTable kWhole = kFloats<Whole<kWay>> + kIntegers<Identity>;

template <class Bits, uint64_t kSignBits>
constexpr Kernel kFlip = kVectorKernel<Flipped<kSignBits>, Bits, Bits>;

template <class... T>
constexpr KernelTable kSignsOf = {
    {DTypeOf<T>(), kVectorKernel<Signum<T>, Stored<T>, Stored<T>>}...};

constexpr KernelTable kAbove = kWhole<Toward::kAbove>;
constexpr KernelTable kBelow = kWhole<Toward::kBelow>;
constexpr KernelTable kTowardZero = kWhole<Toward::kZero>;
constexpr KernelTable kNearest = kWhole<Toward::kNearestEven>;
constexpr KernelTable kFraction = kFloats<Fraction>;
constexpr KernelTable kDecimals = kUnary<Decimals, float, double>;
constexpr KernelTable kFarDecimals = kFarDecimalsOf<int8_t, int16_t, int32_t, int64_t, uint8_t,
                                                    uint16_t, uint32_t, uint64_t, float, double>;
constexpr KernelTable kNegated =
    kIntegers<Negated> +
    KernelTable{{DType::kFloat16, kFlip<uint16_t, 0x8000>},
                {DType::kBFloat16, kFlip<uint16_t, 0x8000>},
                {DType::kFloat, kFlip<uint32_t, 0x8000'0000>},
                {DType::kDouble, kFlip<uint64_t, 1ULL << 63>},
                {DType::kComplex32, kFlip<uint32_t, 0x8000'8000>},
                {DType::kComplex64, kFlip<uint64_t, 0x8000'0000'8000'0000>},
                {DType::kComplex128, kFlip<Adjacent<uint64_t, 2>, 1ULL << 63>}};
constexpr KernelTable kSigns = kSignsOf<Bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                                        uint32_t, uint64_t, Float16, BFloat16, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kCeil, kAbove);
FOOTHILL_REGISTER_ELEMENTWISE(kFloor, kBelow);
FOOTHILL_REGISTER_ELEMENTWISE(kTrunc, kTowardZero);
FOOTHILL_REGISTER_ELEMENTWISE(kRound, kNearest);
FOOTHILL_REGISTER_ELEMENTWISE(kFrac, kFraction);
FOOTHILL_REGISTER_ELEMENTWISE(kRoundDecimals, kDecimals);
FOOTHILL_REGISTER_ELEMENTWISE(kRoundFarDecimals, kFarDecimals);
FOOTHILL_REGISTER_ELEMENTWISE(kNeg, kNegated);
FOOTHILL_REGISTER_ELEMENTWISE(kSign, kSigns);

}  // namespace foothill::ops
#endif
