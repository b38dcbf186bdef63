#define HWY_TARGET_INCLUDE "ops/exponential/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/halves-inl.h"
#include "ops/exponential/declarations.h"
#include "simd/complex_exp-inl.h"
#include "simd/half_exp-inl.h"
#include "simd/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct ExpFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Exp(d, x); }
};

struct ComplexExpFormula {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexExp(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::exp(z); }
};

struct Exp2Formula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Exp2(d, x); }
};

struct Expm1Formula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Expm1(d, x); }
};

struct SigmoidFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Sigmoid(d, x); }
};

struct SiluFormula {
  static HWY_INLINE auto Apply(auto d, auto x) {
    // Far to the left the sigmoid is exp(x), which would lose digits before it is multiplied.
    const auto is_far = hn::Lt(x, hn::Set(d, -80));
    const auto gate = Sigmoid(d, hn::IfThenElse(is_far, x * hn::Set(d, 0.5), x));
    return hn::IfThenElse(is_far, x * gate, x) * gate;
  }
};

struct HalfExp2Formula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Exp2ForHalves(d, x); }
};

struct HalfSigmoidFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return SigmoidForHalves(d, x); }
};

struct LogAddExpFormula {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return LogAddExp<LogBase::kE>(d, a, b); }
};

struct LogAddExp2Formula {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return LogAddExp<LogBase::kTwo>(d, a, b); }
};

constexpr KernelTable kExpKernels = kFloats<ExpFormula> + kComplexFunction<ComplexExpFormula>;
constexpr KernelTable kExp2Kernels = kUnary<Exp2Formula, float, double> + kHalves<HalfExp2Formula>;
constexpr KernelTable kExpm1Kernels = kUnary<Expm1Formula, float, double>;
constexpr KernelTable kSigmoidKernels =
    kUnary<SigmoidFormula, float, double> + kHalves<HalfSigmoidFormula>;
constexpr KernelTable kSiluKernels = kUnary<SiluFormula, float, double>;
constexpr KernelTable kLogAddExpKernels = kBinary<LogAddExpFormula, float, double>;
constexpr KernelTable kLogAddExp2Kernels = kBinary<LogAddExp2Formula, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kExp, kExpKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kExp2, kExp2Kernels);
FOOTHILL_REGISTER_ELEMENTWISE(kExpm1, kExpm1Kernels);
FOOTHILL_REGISTER_ELEMENTWISE(kSigmoid, kSigmoidKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kSilu, kSiluKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLogAddExp, kLogAddExpKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kLogAddExp2, kLogAddExp2Kernels);

}  // namespace foothill::ops
#endif
