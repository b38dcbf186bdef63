#define HWY_TARGET_INCLUDE "ops/power/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/power/shortcuts.h"
#include "simd/complex_pow-inl.h"
#include "simd/pow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// A step of several vectors, with all logarithms first. One power is so long a chain of
/// operations that the CPU would not see enough of the next one to stay busy.
template <class /*Formula*/, class T, class... /*In*/>
struct PowerStep {
  using D = hn::ScalableTag<T>;
  static constexpr int kVectors = hn::MaxLanes(D()) == 1 ? 1 : 4;
  static constexpr int kGroup = kVectors * hn::MaxLanes(D());

  static HWY_INLINE void Run(const Attributes& /*attributes*/, std::byte* const* out, bool stream,
                             const std::byte* bases, const std::byte* exponents) {
    const D d;
    constexpr int kBytes = hn::MaxLanes(D()) * sizeof(T);
    const auto load = [&](const std::byte* from, int i)
                          HWY_ATTR { return Access<T>::Load(d, from + i * kBytes); };
    T logs[kVectors][2][hn::MaxLanes(D())];
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; ++i) {
      const auto log = Log2ForPow(d, load(bases, i), load(exponents, i));
      hn::StoreU(log.high, d, logs[i][0]);
      hn::StoreU(log.low, d, logs[i][1]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; ++i) {
      const Pair<hn::Vec<D>> log{hn::LoadU(d, logs[i][0]), hn::LoadU(d, logs[i][1])};
      const auto power = PowFromLog2(d, load(bases, i), load(exponents, i), log);
      Access<T>::Store(d, power, out[0] + i * kBytes, stream);
    }
  }
};

template <class... T>
constexpr KernelTable kRealPowers = {
    {DTypeOf<T>(), KernelOf<PowerStep, void, T, T, T>::Describe()}...};

struct ComplexPower {
  static HWY_INLINE auto Apply(auto d, auto z, auto w) { return ComplexPow(d, z, w); }
  static ComplexDouble Rare(ComplexDouble z, ComplexDouble w) { return AnyComplexPow(z, w); }
};

constexpr Kernel kWideComplexPower = KernelOf<ComplexStep, ComplexPower, Complex<double>,
                                              Complex<double>, Complex<double>>::Describe();

/// COMPLEX64 goes through that kernel, since a power magnifies the roundings of its logarithm.
template <class /*Formula*/, class... /*Operands*/>
struct NarrowComplexPowerStep {
  static constexpr int kGroup = 32;
  static constexpr int kParts = 2 * kGroup;

  static HWY_INLINE void Run(const Attributes& attributes, std::byte* const* out, bool stream,
                             const std::byte* bases, const std::byte* exponents) {
    alignas(kCacheLine) double wide[2][kParts];
    std::copy_n(reinterpret_cast<const float*>(bases), kParts, wide[0]);
    std::copy_n(reinterpret_cast<const float*>(exponents), kParts, wide[1]);
    Strip strip(0, false, kGroup, &attributes);
    strip.data[0] = strip.data[2] = reinterpret_cast<std::byte*>(wide[0]);
    strip.data[1] = reinterpret_cast<std::byte*>(wide[1]);
    RunKernel(kWideComplexPower, strip);
    float powers[kParts];
    std::copy_n(wide[0], kParts, powers);
    StoreArray(hn::ScalableTag<float>(), powers, out[0], stream);
  }
};

constexpr KernelTable kComplexPowers = {
    {DType::kComplex64, KernelOf<NarrowComplexPowerStep, void, Complex<float>, Complex<float>,
                                 Complex<float>>::Describe()},
    {DType::kComplex128, kWideComplexPower}};

/// By squaring, in unsigned lanes. A negative exponent truncates the reciprocal, and gives 0 for 0.
template <bool kSigned>
struct IntegerPower {
  template <class D, class V, class T = hn::TFromD<D>>
  static HWY_INLINE V Apply(D d, V x, V n) {
    const V one = hn::Set(d, 1);
    V power = one;
    if constexpr (kSigned) {
      const auto negative = hn::TestBit(n, hn::Set(d, T{1} << (8 * sizeof(T) - 1)));
      const auto unit = hn::Or(hn::Eq(x, one), hn::Eq(x + one, hn::Zero(d)));
      power = hn::IfThenZeroElse(hn::AndNot(unit, negative), one);
      n = hn::IfThenElse(negative, hn::And(n, one), n);
    }
    while (true) {
      power = WrappingMul(d, power, hn::IfThenElse(hn::TestBit(n, one), x, one));
      n = hn::ShiftRight<1>(n);
      if (hn::AllTrue(d, hn::Eq(n, hn::Zero(d)))) return power;
      x = WrappingMul(d, x, x);
    }
  }
};

struct BoolPower {
  static HWY_INLINE auto Apply(auto d, auto x, auto n) {
    return hn::Or(x, hn::Xor(n, hn::Set(d, 1)));
  }
};

/// x^(kHalves / 2) in two roundings at most, so within 1.5 ULP.
template <int kHalves>
struct Shortcut {
  template <class D, class V>
  static HWY_INLINE V Apply([[maybe_unused]] D d, V x) {
    if constexpr (kHalves == 1) {
      // The square root differs from the power at -0 and at -infinity.
      const auto infinite = hn::Eq(x, hn::Neg(hn::Inf(d)));
      return hn::IfThenElse(infinite, hn::Inf(d), hn::Abs(hn::Sqrt(x)));
    } else if constexpr (kHalves == 2) {
      return x;
    } else if constexpr (kHalves > 2) {
      return Shortcut<kHalves - 2>::Apply(d, x) * x;
    } else if constexpr (kHalves >= -2) {
      return hn::Set(d, 1) / Shortcut<-kHalves>::Apply(d, x);
    } else {
      return Shortcut<kHalves + 2>::Apply(d, x) / x;  // x^2 would overflow too early.
    }
  }
};

template <class... T>
constexpr KernelTable kIntegerPowers =
    kBinary<IntegerPower<false>, T...> +
    KernelTable{{DTypeOf<std::make_signed_t<T>>(), kVectorKernel<IntegerPower<true>, T, T, T>}...};

constexpr KernelTable kPowers = kRealPowers<float, double> + kComplexPowers +
                                kBinary<BoolPower, Bool> +
                                kIntegerPowers<uint8_t, uint16_t, uint32_t, uint64_t>;

template <size_t kIndex>
constexpr KernelTable kShortcut = kUnary<Shortcut<ops::kShortcutHalves[kIndex]>, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kPowTensorTensor, kPowers);

[[maybe_unused]] const bool kShortcutsRegistered =
    []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return (RegisterElementwise(kShortcuts[kIndex], FOOTHILL_PER_TARGET(kShortcut<kIndex>)) && ...);
}
(std::make_index_sequence<kShortcuts.size()>());

}  // namespace foothill::ops
#endif
