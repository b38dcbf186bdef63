#define HWY_TARGET_INCLUDE "ops/hyperbolic/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/hyperbolic/declarations.h"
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
  static HWY_INLINE auto Apply(auto d, auto x) { return Tanh(d, x); }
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

constexpr KernelTable kSinhKernels = kUnary<SinhFormula, float, double>;
constexpr KernelTable kCoshKernels = kUnary<CoshFormula, float, double>;
constexpr KernelTable kTanhKernels = kUnary<TanhFormula, float, double>;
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
