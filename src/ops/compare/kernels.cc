#define HWY_TARGET_INCLUDE "ops/compare/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/masks-inl.h"
#include "ops/compare/internal.h"
#include "simd/order-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

template <class T>
struct Equal {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return Order<T>::Equal(d, a, b); }
};

template <class T>
struct Unequal {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return hn::Not(Order<T>::Equal(d, a, b)); }
};

template <class T>
struct Less {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return Order<T>::Less(d, a, b); }
};

template <class T>
struct AtMost {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return Order<T>::AtMost(d, a, b); }
};

struct WideComparison {
  static HWY_INLINE Bool Apply(auto /*d*/, const Attributes& attributes, uint64_t a, uint64_t b) {
    const auto signs = attributes.Get<uint64_t>(1);
    const WideInteger x = WideValue(a, signs, 0);
    const WideInteger y = WideValue(b, signs, 1);
    const uint64_t outcome = x < y ? ops::kIfLess : x == y ? ops::kIfEqual : ops::kIfGreater;
    return {(attributes.Get<uint64_t>(0) & outcome) != 0};
  }
};

template <class T>
struct Close {
  template <class V>
  static HWY_INLINE V Size(auto /*d*/, V x) {
    return hn::Abs(x);
  }

  template <class V>
  static HWY_INLINE V Size(auto d, ComplexVec<V> z) {
    const auto steep = hn::Lt(hn::Abs(z.re), hn::Abs(z.im));
    const V larger = hn::Abs(hn::IfThenElse(steep, z.im, z.re));
    const V smaller = hn::IfThenElse(steep, z.re, z.im);
    const V ratio = hn::IfThenZeroElse(hn::Or(hn::Eq(smaller, hn::Zero(d)), hn::IsInf(larger)),
                                       smaller / larger);
    return larger * hn::Sqrt(Fma(ratio, ratio, hn::Set(d, 1)));
  }

  template <class D, class X>
  static HWY_INLINE auto Apply(D d, const Attributes& attributes, X a, X b) {
    const auto attribute = [&](int index) { return attributes.Get<hn::TFromD<D>>(index); };
    const auto rtol = hn::Set(d, attribute(0));
    X difference = a;
    X relative = b;
    if constexpr (kIsComplex<T>) {
      difference = {a.re - b.re, a.im - b.im};
      relative = {rtol * b.re, rtol * b.im};
    } else {
      difference = a - b;
      relative = rtol * b;
    }
    const auto error = Size(d, difference);
    const auto allowed = Size(d, relative) + hn::Set(d, attribute(1));
    const auto near = hn::And(hn::IsFinite(error), hn::Le(error, allowed));
    const auto close = hn::Or(near, Order<T>::Equal(d, a, b));
    if (attribute(2) == 0) return close;
    return hn::Or(close, hn::And(Order<T>::IsNaN(d, a), Order<T>::IsNaN(d, b)));
  }
};

/// Subtracts first, since doubles cannot tell all 64-bit integers apart.
struct WideClose {
  static HWY_INLINE Bool Apply(auto /*d*/, const Attributes& attributes, uint64_t a, uint64_t b) {
    const auto signs = attributes.Get<uint64_t>(3);
    const WideInteger x = WideValue(a, signs, 0);
    const WideInteger y = WideValue(b, signs, 1);
    const auto size = static_cast<double>(y < 0 ? -b : b);
    const double allowed = attributes.Get<double>(0) * size + attributes.Get<double>(1);
    return {x == y || std::abs(static_cast<double>(x - y)) <= allowed};
  }
};

template <class T>
struct Nan {
  static HWY_INLINE auto Apply(auto d, auto x) { return Order<T>::IsNaN(d, x); }
};

template <class T>
struct Infinite {
  static HWY_INLINE auto Apply(auto d, auto x) { return Order<T>::IsInf(d, x); }
};

template <class T>
struct Finite {
  static HWY_INLINE auto Apply(auto d, auto x) {
    return hn::Not(hn::Or(Order<T>::IsNaN(d, x), Order<T>::IsInf(d, x)));
  }
};

template <class T>
struct PositiveInfinity {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Eq(x, Order<T>::Infinity(d)); }
};

template <class T>
struct NegativeInfinity {
  static HWY_INLINE auto Apply(auto d, auto x) {
    return hn::Eq(x, hn::Or(Order<T>::Infinity(d), hn::SignBit(d)));
  }
};

struct Negative {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Lt(x, hn::Zero(d)); }
};

template <bool kAnswer>
struct Constant {
  static HWY_INLINE Bool Apply(auto /*d*/, auto /*x*/) { return {kAnswer}; }
};

template <template <class> class Formula, class... T>
constexpr KernelTable kOfPairs = {{DTypeOf<T>(), kMaskKernel<Formula<T>, Stored<T>, Stored<T>>}...};

template <template <class> class Formula, class... T>
constexpr KernelTable kOfOne = {{DTypeOf<T>(), kMaskKernel<Formula<T>, Stored<T>>}...};

template <template <class> class Formula>
constexpr KernelTable kOrdering =
    kOfPairs<Formula, Bool, uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t, int32_t,
             int64_t, Float16, BFloat16, float, double>;

template <template <class> class Formula>
constexpr KernelTable kEquality = kOfPairs<Formula, Bool, uint8_t, uint16_t, uint32_t, uint64_t,
    Float16, BFloat16, float, double, Complex<Float16>, Complex<float>, Complex<double>>.IgnoringSign();

template <const KernelTable& kTable, DType kDType>
void RunSwapped(const Strip& strip) {
  const uint32_t repeated = (strip.repeated & 1U) << 1 | strip.repeated >> 1;
  Strip swapped(repeated, strip.stream, strip.count, strip.attributes);
  swapped.data[0] = strip.data[1];
  swapped.data[1] = strip.data[0];
  swapped.data[2] = strip.data[2];
  kTable[kDType].body(swapped);
}

/// The kernels of `kTable` with their two inputs exchanged, which spares compiling them again.
template <const KernelTable& kTable, uint8_t... kIndex>
consteval KernelTable Swapped(std::integer_sequence<uint8_t, kIndex...> /*dtypes*/) {
  const auto with_body = [](Kernel kernel, void (*body)(const Strip&)) {
    kernel.body = body;
    return kernel;
  };
  return {{DType{kIndex}, with_body(kTable[DType{kIndex}], RunSwapped<kTable, DType{kIndex}>)}...};
}

constexpr auto kRealDTypes = std::make_integer_sequence<uint8_t, IndexOf(DType::kDouble) + 1>();

constexpr KernelTable kEqual = kEquality<Equal>;
constexpr KernelTable kUnequal = kEquality<Unequal>;
constexpr KernelTable kLess = kOrdering<Less>;
constexpr KernelTable kAtMost = kOrdering<AtMost>;
constexpr KernelTable kGreater = Swapped<kLess>(kRealDTypes);
constexpr KernelTable kAtLeast = Swapped<kAtMost>(kRealDTypes);
constexpr KernelTable kClose = kOfPairs<Close, float, double, Complex<float>, Complex<double>>;

template <class Formula>
constexpr KernelTable kOfWidePairs = {
    {DType::kUInt64, kElementKernel<Formula, Bool, uint64_t, uint64_t>}};

template <bool kAnswer, class... T>
constexpr KernelTable kConstant = {{DTypeOf<T>(), kElementKernel<Constant<kAnswer>, Bool, T>}...};

/// A test of real values, which has one answer for all integers.
template <template <class> class Formula, bool kOfIntegers = false>
constexpr KernelTable kOfReals =
    kConstant<kOfIntegers, Bool, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign() +
    kOfOne<Formula, Float16, BFloat16, float, double>;

template <template <class> class Formula, bool kOfIntegers = false>
constexpr KernelTable kOfAny =
    kOfReals<Formula, kOfIntegers> + kOfOne<Formula, Complex<float>, Complex<double>>;

template <class... T>
constexpr KernelTable kTopBit = {
    {DTypeOf<T>(), kMaskKernel<Negative, hwy::SignedFromSize<sizeof(T)>>}...};

constexpr KernelTable kWideCompared = kOfWidePairs<WideComparison>;
constexpr KernelTable kWideClose = kOfWidePairs<WideClose>;
constexpr KernelTable kNan = kOfAny<Nan>;
constexpr KernelTable kInfinite = kOfAny<Infinite>;
constexpr KernelTable kFinite = kOfAny<Finite, true>;
constexpr KernelTable kPositiveInfinity = kOfReals<PositiveInfinity>;
constexpr KernelTable kNegativeInfinity = kOfReals<NegativeInfinity>;
constexpr KernelTable kSignBits =
    kConstant<false, Bool, uint8_t, uint16_t, uint32_t, uint64_t> +
    kTopBit<int8_t, int16_t, int32_t, int64_t, Float16, BFloat16, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kEqTensor, kEqual);
FOOTHILL_REGISTER_ELEMENTWISE(kNeTensor, kUnequal);
FOOTHILL_REGISTER_ELEMENTWISE(kLtTensor, kLess);
FOOTHILL_REGISTER_ELEMENTWISE(kLeTensor, kAtMost);
FOOTHILL_REGISTER_ELEMENTWISE(kGtTensor, kGreater);
FOOTHILL_REGISTER_ELEMENTWISE(kGeTensor, kAtLeast);
FOOTHILL_REGISTER_ELEMENTWISE(kWideComparison, kWideCompared);
FOOTHILL_REGISTER_ELEMENTWISE(kIsClose, kClose);
FOOTHILL_REGISTER_ELEMENTWISE(kWideIsClose, kWideClose);
FOOTHILL_REGISTER_ELEMENTWISE(kIsNan, kNan);
FOOTHILL_REGISTER_ELEMENTWISE(kIsInf, kInfinite);
FOOTHILL_REGISTER_ELEMENTWISE(kIsFinite, kFinite);
FOOTHILL_REGISTER_ELEMENTWISE(kIsPosInf, kPositiveInfinity);
FOOTHILL_REGISTER_ELEMENTWISE(kIsNegInf, kNegativeInfinity);
FOOTHILL_REGISTER_ELEMENTWISE(kSignbit, kSignBits);

}  // namespace foothill::ops
#endif
