#include "engine/cast_kernels.h"

#define HWY_TARGET_INCLUDE "engine/cast_kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// Any conversion happens in the load and the store.
struct RealPart {
  static HWY_INLINE auto Apply(auto /*d*/, auto z) { return z.re; }
};

struct ZeroImaginary {
  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto d, V x) {
    return {x, hn::Zero(d)};
  }
};

template <class To>
struct ConvertTo {
  static HWY_INLINE To Apply(auto /*d*/, auto x) { return Convert<To>(x); }
};

struct RoundToOdd {
  template <class T>
  static HWY_INLINE auto Apply(auto /*d*/, T x) {
    if constexpr (kIsComplex<T>) {
      return Complex<float>{ToOddFloat(x.re), ToOddFloat(x.im)};
    } else {
      return ToOddFloat(x);
    }
  }
};

#if HWY_TARGET == HWY_SCALAR
template <class... Arguments>
using ToBFloat16Step = VectorStep<Arguments...>;
#else
/// Two vectors share one shuffle and one test for NaN. Most BF16 results pass through this.
template <class Formula, class Out, class In>
struct ToBFloat16Step {
  using D = hn::ScalableTag<float>;
  static constexpr int kGroup = 2 * hn::MaxLanes(D());

  static HWY_INLINE void Run(const Attributes& /*attributes*/, std::byte* const* out, bool stream,
                             const std::byte* in) {
    const D d;
    const hn::ScalableTag<uint16_t> halves;
    const auto a = Access<float>::Load(d, in);
    const auto b = Access<float>::Load(d, in + hn::Lanes(d) * sizeof(float));
    auto low = NumberRoundedToBFloat16(d, a);
    auto high = NumberRoundedToBFloat16(d, b);
    if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Or(hn::IsNaN(a), hn::IsNaN(b))))) {
      low = RoundedToBFloat16(d, a);
      high = RoundedToBFloat16(d, b);
    }
    StoreVector(halves, hn::ConcatOdd(halves, hn::BitCast(halves, high), hn::BitCast(halves, low)),
                out[0], stream);
  }
};
#endif

/// For casts that narrow FLOAT. They mostly read, and do so much work for each line that the CPU
/// alone would not ask memory far enough ahead. Simpler casts lose by this.
template <template <class...> class Step>
struct Prefetching {
  template <class Formula, class Out, class In>
  struct Of : Step<Formula, Out, In> {
    static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                               const std::byte* in) {
      constexpr size_t kAhead = 2048;
      if (stream) {
        for (size_t at = 0; at < Of::kGroup * sizeof(In); at += kCacheLine) {
          hwy::Prefetch(in + kAhead + at);
        }
      }
      Step<Formula, Out, In>::Run(attributes, out, stream, in);
    }
  };
};

template <template <class...> class Step, class Formula, class Out, class In>
consteval Kernel CastKernel() {
  if constexpr (std::is_same_v<In, float> && sizeof(Out) < sizeof(In) && HWY_TARGET != HWY_SCALAR) {
    return KernelOf<Prefetching<Step>::template Of, Formula, Out, In>::Describe();
  } else {
    return KernelOf<Step, Formula, Out, In>::Describe();
  }
}

template <class T>
using BitsOf = hwy::UnsignedFromSize<sizeof(T)>;

template <class T>
constexpr bool kIsPlain = std::is_arithmetic_v<T> || std::is_same_v<T, Bool>;

template <class To, class From>
consteval Kernel DirectKernel() {
  constexpr DType kTo = DTypeOf<To>();
  constexpr DType kFrom = DTypeOf<From>();
  constexpr bool kIntegers = std::is_integral_v<To> && std::is_integral_v<From>;
  if constexpr (kTo == kFrom || (kIntegers && sizeof(To) == sizeof(From))) {
    using Bytes = Adjacent<uint8_t, sizeof(To)>;
    return kVectorKernel<Identity, Bytes, Bytes>;
  } else if constexpr (kIntegers) {
    return kElementKernel<ConvertTo<BitsOf<To>>, BitsOf<To>, From>;
  } else if constexpr (kIsPlain<To> && kIsPlain<From>) {
    return CastKernel<ElementStep, ConvertTo<To>, To, From>();
  } else if constexpr (RealOf(kFrom) == kTo) {
    return kVectorKernel<RealPart, BitsOf<To>, Complex<BitsOf<To>>>;
  } else if constexpr (RealOf(kTo) == kFrom) {
    return kVectorKernel<ZeroImaginary, Complex<BitsOf<From>>, BitsOf<From>>;
  } else if constexpr ((Widened(kFrom) == kTo || Widened(kTo) == kFrom) && IsComplex(kTo)) {
    return kVectorKernel<Identity, Adjacent<decltype(To::re), 2>, Adjacent<decltype(From::re), 2>>;
  } else if constexpr (kFrom == DType::kFloat && kTo == DType::kBFloat16) {
    return CastKernel<ToBFloat16Step, Identity, To, From>();
  } else if constexpr (Widened(kFrom) == kTo || Widened(kTo) == kFrom) {
    return CastKernel<VectorStep, Identity, To, From>();
  } else if constexpr (kFrom > DType::kComplex32 &&
                       (kTo > DType::kComplex32 || kTo == DType::kBool)) {
    return kElementKernel<ConvertTo<To>, To, From>;
  } else {
    return {};
  }
}

template <class From>
consteval Kernel OddKernel() {
  if constexpr (std::is_same_v<From, Complex<double>>) {
    return kElementKernel<RoundToOdd, Complex<float>, From>;
  } else if constexpr (std::is_same_v<From, double> ||
                       (std::is_integral_v<From> && sizeof(From) >= 4)) {
    return kElementKernel<RoundToOdd, float, From>;
  } else {
    return {};
  }
}

template <class From, uint8_t... kTo>
consteval void FillRow(CastKernels& kernels, std::integer_sequence<uint8_t, kTo...> /*dtypes*/) {
  constexpr int kFrom = IndexOf(DTypeOf<From>());
  ((kernels.direct[kFrom][kTo] = DirectKernel<ElementOf<DType{kTo}>, From>()), ...);
  kernels.to_odd[kFrom] = OddKernel<From>();
}

template <uint8_t... kFrom>
consteval CastKernels MakeCastKernels(std::integer_sequence<uint8_t, kFrom...> dtypes) {
  CastKernels kernels{};
  (FillRow<ElementOf<DType{kFrom}>>(kernels, dtypes), ...);
  return kernels;
}

constexpr CastKernels kCasts = MakeCastKernels(std::make_integer_sequence<uint8_t, kDTypeCount>());

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

const CastKernels& CastKernelsFor(SimdTarget target) {
  static constexpr PerTarget<CastKernels> kByTarget = FOOTHILL_PER_TARGET(kCasts);
  return kByTarget[target];
}

}  // namespace foothill
#endif
