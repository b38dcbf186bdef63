#define HWY_TARGET_INCLUDE "ops/hyperbolic/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/complex_function-inl.h"
#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "engine/several-inl.h"
#include "ops/hyperbolic/declarations.h"
#include "simd/complex_exp-inl.h"
#include "simd/hyperbolic-inl.h"
#include "simd/inverse_hyperbolic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct SinhFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Sinh(d, x); }
};

struct CoshFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Cosh(d, x); }
};

struct TanhFormula {
  static HWY_INLINE auto Apply(auto d, auto x, auto... vectors) { return Tanh(d, x, vectors...); }
};

struct AsinhFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Asinh(d, x); }
};

struct AcoshFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Acosh(d, x); }
};

struct AtanhFormula {
  static HWY_INLINE auto Apply(auto d, auto x) { return Atanh(d, x); }
};

struct ComplexSinhFormula {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexSinh(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::sinh(z); }
};

struct ComplexCoshFormula {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexCosh(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::cosh(z); }
};

struct ComplexTanhFormula {
  static HWY_INLINE auto Apply(auto d, auto z) { return ComplexTanh(d, z); }
  static ComplexDouble Rare(ComplexDouble z) { return std::tanh(z); }
};

constexpr KernelTable kSinhKernels =
    kUnary<SinhFormula, float, double> + kComplexFunction<ComplexSinhFormula>;
constexpr KernelTable kCoshKernels =
    kUnary<CoshFormula, float, double> + kComplexFunction<ComplexCoshFormula>;
constexpr KernelTable kTanhKernels = kOfSeveral<TanhFormula, 4, float> +
                                     kUnary<TanhFormula, double> +
                                     kComplexFunction<ComplexTanhFormula>;
constexpr KernelTable kAsinhKernels = kUnary<AsinhFormula, float, double>;
constexpr KernelTable kAcoshKernels = kUnary<AcoshFormula, float, double>;
constexpr KernelTable kAtanhKernels = kUnary<AtanhFormula, float, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kSinh, kSinhKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kCosh, kCoshKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kTanh, kTanhKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kAsinh, kAsinhKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kAcosh, kAcoshKernels);
FOOTHILL_REGISTER_ELEMENTWISE(kAtanh, kAtanhKernels);

}  // namespace foothill::ops
#endif
