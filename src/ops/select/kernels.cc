#define HWY_TARGET_INCLUDE "ops/select/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/masks-inl.h"
#include "ops/select/internal.h"
#include "simd/order-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Where {
  template <class V>
  static HWY_INLINE V Apply(auto /*d*/, auto is_false, V yes, V no) {
    return hn::IfThenElse(is_false, no, yes);
  }

  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, auto is_false, ComplexVec<V> yes,
                                        ComplexVec<V> no) {
    return {Apply(d, is_false, yes.re, no.re), Apply(d, is_false, yes.im, no.im)};
  }
};

struct Fill {
  template <class V>
  static HWY_INLINE V Apply(auto d, V x, auto is_false, V value) {
    return Where::Apply(d, is_false, value, x);
  }
};

/// Selecting moves bits, so the dtypes of one size share a kernel.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 16, Complex<uint64_t>,
                                  hwy::UnsignedFromSize<std::min(sizeof(T), sizeof(uint64_t))>>;

template <class... T>
struct Selections {
  static constexpr KernelTable kWhere = {
      {DTypeOf<T>(), kVectorKernel<Where, BitsOf<T>, Falsity, BitsOf<T>, BitsOf<T>>}...};
  static constexpr KernelTable kFill = {
      {DTypeOf<T>(), kVectorKernel<Fill, BitsOf<T>, BitsOf<T>, Falsity, BitsOf<T>>}...};
};

/// The larger of two values, or the smaller: `b` if it is NaN or beyond `a`, and otherwise `a`.
template <class T, bool kTakesLarger>
struct Extreme {
  template <class V>
  static HWY_INLINE V Apply(auto d, V a, V b) {
    return hn::IfThenElse(Order<T>::IsNaN(d, b), b, Beyond<T, kTakesLarger>(d, a, b));
  }
};

template <class T>
struct Between {
  template <class V>
  static HWY_INLINE V Apply(auto d, V x, V low, V high) {
    return Extreme<T, false>::Apply(d, Extreme<T, true>::Apply(d, x, low), high);
  }
};

/// The same for bounds that are attributes, and not NaN.
template <class T>
struct BetweenNumbers {
  template <class V>
  static HWY_INLINE V Apply(auto d, const Attributes& attributes, V x) {
    const V above = Beyond<T, true>(d, x, hn::Set(d, attributes.Get<Stored<T>>(0)));
    return Beyond<T, false>(d, above, hn::Set(d, attributes.Get<Stored<T>>(1)));
  }
};

template <class... T>
constexpr KernelTable kWithNumbers = {
    {DTypeOf<T>(), kVectorKernel<BetweenNumbers<T>, Stored<T>, Stored<T>>}...};

template <class... T>
struct Bounds {
  template <bool kTakesLarger>
  static constexpr KernelTable kExtreme = {
      {DTypeOf<T>(), kVectorKernel<Extreme<T, kTakesLarger>, Stored<T>, Stored<T>, Stored<T>>}...};
  static constexpr KernelTable kBetween = {
      {DTypeOf<T>(), kVectorKernel<Between<T>, Stored<T>, Stored<T>, Stored<T>, Stored<T>>}...};
};

/// Its attributes are the ends of the result's range, whether a lone bound is an upper one, and
/// the signs.
struct WideBounds {
  static HWY_INLINE WideInteger Saturated(const Attributes& attributes, uint64_t bits, int index) {
    return std::clamp<WideInteger>(WideValue(bits, attributes.Get<uint64_t>(3), index),
                                   attributes.Get<int64_t>(0), attributes.Get<uint64_t>(1));
  }

  static HWY_INLINE uint64_t Apply(auto /*d*/, const Attributes& attributes, uint64_t x,
                                   uint64_t bound) {
    const WideInteger a = Saturated(attributes, x, 0);
    const WideInteger b = Saturated(attributes, bound, 1);
    return attributes.Get<uint64_t>(2) != 0 ? std::min(a, b) : std::max(a, b);
  }

  static HWY_INLINE uint64_t Apply(auto /*d*/, const Attributes& attributes, uint64_t x,
                                   uint64_t low, uint64_t high) {
    return std::min(std::max(Saturated(attributes, x, 0), Saturated(attributes, low, 1)),
                    Saturated(attributes, high, 2));
  }
};

struct Step {
  template <class V>
  static HWY_INLINE V Apply(auto d, V x, V at_zero) {
    const V step = hn::IfThenElseZero(hn::Gt(x, hn::Zero(d)), hn::Set(d, 1));
    return hn::IfThenElse(hn::Eq(x, hn::Zero(d)), at_zero, step);
  }
};

struct WithSign {
  template <class D>
  static HWY_INLINE hn::Vec<D> Apply(D d, hn::Vec<D> size, hn::Vec<D> sign) {
    const auto top = hn::Set(d, hwy::LimitsMin<hn::TFromD<D>>());
    return hn::Or(hn::AndNot(top, size), hn::And(top, sign));
  }
};

/// Neighbouring magnitudes have neighbouring bits.
template <class T>
struct Neighbour {
  template <class D>
  static HWY_INLINE hn::Vec<D> Apply(D d, hn::Vec<D> x, hn::Vec<D> goal) {
    const hn::RebindToSigned<D> di;
    const auto bits = hn::BitCast(di, x);
    const auto one = hn::Set(di, 1);
    const auto step = hn::Or(hn::BroadcastSignBit(bits), one);
    const auto next = hn::IfThenElse(Order<T>::Less(d, x, goal), hn::BitCast(d, bits + step),
                                     hn::BitCast(d, bits - step));
    const auto least = hn::BitCast(d, WithSign::Apply(di, one, hn::BitCast(di, goal)));
    const auto moved = hn::IfThenElse(Order<T>::Equal(d, x, hn::Zero(d)), least, next);
    const auto is_goal = hn::Or(Order<T>::Equal(d, x, goal), Order<T>::IsNaN(d, goal));
    return hn::IfThenElse(Order<T>::IsNaN(d, x), x, hn::IfThenElse(is_goal, goal, moved));
  }
};

template <class... T>
struct OnBits {
  template <class U>
  using Bits = hwy::SignedFromSize<sizeof(U)>;

  static constexpr KernelTable kWithSign = {
      {DTypeOf<T>(), kVectorKernel<WithSign, Bits<T>, Bits<T>, Bits<T>>}...};
  static constexpr KernelTable kNeighbour = {
      {DTypeOf<T>(), kVectorKernel<Neighbour<T>, Stored<T>, Stored<T>, Stored<T>>}...};
};

struct Replace {
  template <class D>
  static HWY_INLINE hn::Vec<D> Apply(D d, const Attributes& attributes, hn::Vec<D> x) {
    using T = hn::TFromD<D>;
    if constexpr (std::is_integral_v<T>) {
      return x;
    } else {
      const auto value = [&](int index) { return attributes.Get<T>(index); };
      const auto bound =
          hn::IfThenElse(hn::Gt(x, hn::Zero(d)), hn::Set(d, value(1)), hn::Set(d, value(2)));
      return hn::IfThenElse(hn::IsNaN(x), hn::Set(d, value(0)),
                            hn::IfThenElse(hn::IsInf(x), bound, x));
    }
  }

  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, const Attributes& attributes, ComplexVec<V> z) {
    return {Apply(d, attributes, z.re), Apply(d, attributes, z.im)};
  }
};

template <template <class...> class Family, class... More>
using OfReals = Family<Bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t,
                       uint64_t, Float16, BFloat16, float, double, More...>;
using AllSelections = OfReals<Selections, Complex<Float16>, Complex<float>, Complex<double>>;

constexpr KernelTable kWhere = AllSelections::kWhere;
constexpr KernelTable kFill = AllSelections::kFill;
constexpr KernelTable kWithSign = OnBits<Float16, BFloat16, float, double>::kWithSign;
constexpr KernelTable kNeighbour = OnBits<Float16, BFloat16, float, double>::kNeighbour;
constexpr KernelTable kLarger = OfReals<Bounds>::kExtreme<true>;
constexpr KernelTable kSmaller = OfReals<Bounds>::kExtreme<false>;
constexpr KernelTable kBetween = OfReals<Bounds>::kBetween;
constexpr KernelTable kBetweenNumbers = kWithNumbers<Float16, BFloat16, float, double>;
constexpr KernelTable kWideExtreme = {
    {DType::kUInt64, kElementKernel<WideBounds, uint64_t, uint64_t, uint64_t>}};
constexpr KernelTable kWideBetween = {
    {DType::kUInt64, kElementKernel<WideBounds, uint64_t, uint64_t, uint64_t, uint64_t>}};
constexpr KernelTable kStep = kBinary<Step, Bool, int8_t, int16_t, int32_t, int64_t, uint8_t,
                                      uint16_t, uint32_t, uint64_t, float, double>;
constexpr KernelTable kReplace = kUnary<Replace, Bool, uint8_t, uint16_t, uint32_t, uint64_t, Float16, BFloat16, float, double, Complex<float>, Complex<double>>.IgnoringSign();

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kSWhere, kWhere);
FOOTHILL_REGISTER_ELEMENTWISE(kMaskedFillTensor, kFill);
FOOTHILL_REGISTER_ELEMENTWISE(kMaximum, kLarger);
FOOTHILL_REGISTER_ELEMENTWISE(kClampMinTensor, kLarger);
FOOTHILL_REGISTER_ELEMENTWISE(kRelu, kLarger);
FOOTHILL_REGISTER_ELEMENTWISE(kMinimum, kSmaller);
FOOTHILL_REGISTER_ELEMENTWISE(kClampMaxTensor, kSmaller);
FOOTHILL_REGISTER_ELEMENTWISE(kClampTensor, kBetween);
FOOTHILL_REGISTER_ELEMENTWISE(kClampToNumbers, kBetweenNumbers);
FOOTHILL_REGISTER_ELEMENTWISE(kWideBound, kWideExtreme);
FOOTHILL_REGISTER_ELEMENTWISE(kWideClamp, kWideBetween);
FOOTHILL_REGISTER_ELEMENTWISE(kHeaviside, kStep);
FOOTHILL_REGISTER_ELEMENTWISE(kCopysign, kWithSign);
FOOTHILL_REGISTER_ELEMENTWISE(kNextafter, kNeighbour);
FOOTHILL_REGISTER_ELEMENTWISE(kNanToNum, kReplace);

}  // namespace foothill::ops
#endif
