#define HWY_TARGET_INCLUDE "ops/reduce/softmax_kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/map-inl.h"
#include "ops/reduce/softmax_kernels.h"
#include "simd/exp-inl.h"
#include "simd/log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct ExpOfDifference {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return Exp(d, ExactSum(a, hn::Neg(b))); }
};

struct Product {
  static HWY_INLINE auto Apply(auto /*d*/, auto a, auto b) { return a * b; }
};

struct PlusLog {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return a + Log(d, b); }
};

constexpr KernelTable kExpOfDifference = kBinary<ExpOfDifference, float, double>;
constexpr KernelTable kProduct = kBinary<Product, float, double>;
constexpr KernelTable kPlusLog = kBinary<PlusLog, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

constinit const Kernels kExpOfDifferenceKernels = FOOTHILL_PER_TARGET(kExpOfDifference);
constinit const Kernels kProductKernels = FOOTHILL_PER_TARGET(kProduct);
constinit const Kernels kPlusLogKernels = FOOTHILL_PER_TARGET(kPlusLog);

}  // namespace foothill::ops
#endif
