// Kernels for complex functions that have vector code. Such a formula has two static functions:
//   Apply(d, z...)   on ComplexVecs. It leaves a lane to Rare by giving a result that is not
//   finite. Rare(z...)       on ComplexDoubles, for every input.
// The choice between them is a lane's own, so an element's bits do not depend on its neighbours.
#if defined(FOOTHILL_ENGINE_COMPLEX_FUNCTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_COMPLEX_FUNCTION_INL_H
#undef FOOTHILL_ENGINE_COMPLEX_FUNCTION_INL_H
#else
#define FOOTHILL_ENGINE_COMPLEX_FUNCTION_INL_H
#endif

#include "engine/complex_function.h"
#include "engine/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Turns two vectors of complex numbers into one of each part, or back. The numbers come out of
/// order, which spares the shuffles that cross 128 bits.
template <class V>
HWY_INLINE ComplexVec<V> Transposed(V a, V b) {
#if HWY_TARGET == HWY_SCALAR
  return {a, b};
#else
  return {hn::OddEven(hn::DupEven(b), a), hn::OddEven(b, hn::DupOdd(a))};
#endif
}

template <class Formula, class Out, class... In>
struct ComplexStep {
  using T = typename Access<Out>::Lane;
  using D = hn::ScalableTag<T>;
  using Parts = ComplexVec<hn::Vec<D>>;
  static constexpr int kGroup = hn::MaxLanes(D());
  static constexpr size_t kBytes = kGroup * sizeof(T);

  static HWY_INLINE Parts Load(const std::byte* from) {
    return Transposed(Access<T>::Load(D(), from), Access<T>::Load(D(), from + kBytes));
  }

  static HWY_INLINE void Store(Parts z, std::byte* to, bool stream) {
    const auto [first, second] = Transposed(z.re, z.im);
    StoreVector(D(), first, to, stream);
    StoreVector(D(), second, to + kBytes, stream);
  }

  template <class... Pointers>
  static HWY_INLINE void Run(const Attributes& /*attributes*/, std::byte* const* out, bool stream,
                             Pointers... in) {
    const D d;
    Parts result = Formula::Apply(d, Load(in)...);
    if (HWY_UNLIKELY(!hn::AllTrue(d, hn::Lt(hn::Abs(result.re + result.im), hn::Inf(d))))) {
      Out results[kGroup];  // Not in `out`, which may be an input.
      Store(result, reinterpret_cast<std::byte*>(results), false);
      MendResults(Formula::Rare, results, kGroup, reinterpret_cast<const In*>(in)...);
      result = Load(reinterpret_cast<const std::byte*>(results));
    }
    Store(result, out[0], stream);
  }
};

/// The kernels of such a formula of one variable.
template <class Formula>
inline constexpr KernelTable kComplexFunction = {
    {DType::kComplex64, KernelOf<ComplexStep, Formula, Complex<float>, Complex<float>>::Describe()},
    {DType::kComplex128,
     KernelOf<ComplexStep, Formula, Complex<double>, Complex<double>>::Describe()}};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
