#define HWY_TARGET_INCLUDE "ops/logarithmic/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "engine/several-inl.h"
#include "ops/logarithmic/declarations.h"
#include "simd/complex_log-inl.h"
#include "simd/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

template <LogBase kBase>
struct LogFormula {
  static HWY_INLINE auto Apply(auto d, auto x, auto... vectors) {
    return Log<kBase>(d, x, vectors...);
  }
};

template <LogBase kBase>
struct ComplexLogFormula {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexLog<kBase>(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::log(z) * kLogOfE<double, kBase>; }
};

struct Log1pFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Log1p(d, x); }
};

struct LogitFormula {
  template <class D, class V, class T = hn::TFromD<D>>
  static HWY_INLINE V Apply(D d, const Attributes& attributes, V x) {
    const V low = hn::Set(d, attributes.Get<T>(0));
    return Logit(d, hn::IfThenElse(hn::Lt(x, low), low, AtMost(x, hn::Set(d, 1) - low)));
  }
};

struct XLogYTensorFormula {
  static HWY_INLINE auto Apply(auto d, auto x, auto y) {
    // The bare product makes 0 * log(0) a NaN; an entropy sum needs 0.
    const auto vanishes = hn::And(hn::Eq(y, y), hn::Eq(x, hn::Zero(d)));
    return hn::IfThenZeroElse(vanishes, x * Log(d, y));
  }
};

template <LogBase kBase>
constexpr KernelTable kInBase =
    kOfSeveral<LogFormula<kBase>, 4, float> + kUnary<LogFormula<kBase>, double> +
    kHalves<LogFormula<kBase>> + kComplexFunction<ComplexLogFormula<kBase>>;

constexpr KernelTable kLogKernels = kInBase<LogBase::kE>;
constexpr KernelTable kLog2Kernels = kInBase<LogBase::kTwo>;
constexpr KernelTable kLog10Kernels = kInBase<LogBase::kTen>;
constexpr KernelTable kLog1pKernels = kUnary<Log1pFormula, float, double>;
constexpr KernelTable kLogitKernels = kUnary<LogitFormula, float, double>;
constexpr KernelTable kXLogYTensorKernels = kBinary<XLogYTensorFormula, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kLog, kLogKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLog2, kLog2Kernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLog10, kLog10Kernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLog1p, kLog1pKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLogit, kLogitKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kXLogYTensor, kXLogYTensorKernels);

}  // namespace foothill::ops
#endif
