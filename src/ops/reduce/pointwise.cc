#define HWY_TARGET_INCLUDE "ops/reduce/pointwise.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/loop.h"
#include "engine/map-inl.h"
#include "ops/reduce/pointwise.h"
#include "runtime/settings.h"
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

struct PlusLogOfOnePlus {
  static HWY_INLINE auto Apply(auto d, auto a, auto b) { return a + Log1p(d, b); }
};

struct RootOfSum {
  static HWY_INLINE auto Apply(auto /*d*/, auto x) { return hn::Sqrt(x); }
};

constexpr KernelTable kRootOfSum = kUnary<RootOfSum, double>;
constexpr KernelTable kExpOfDifference = kBinary<ExpOfDifference, float, double>;
constexpr KernelTable kProduct = kBinary<Product, float, double>;
constexpr KernelTable kPlusLog1p = kBinary<PlusLogOfOnePlus, double>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {
namespace {

void Combine(const Kernels& kernels, DType dtype, int cost, const View& a, const View& b,
             const View& out) {
  const SimdTarget target = Settings::Get().simd_target();
  Loop loop(out.shape, kernels[target][dtype], {.cost = cost});
  loop.Add(a, {target, {a.dtype, dtype}});
  loop.Add(b, {target, {b.dtype, dtype}});
  loop.Add(out, {target, {dtype, out.dtype}});
  loop.Run();
}

}  // namespace

void ExpOfDifference(DType dtype, const View& a, const View& b, const View& out) {
  Combine(FOOTHILL_PER_TARGET(kExpOfDifference), dtype, kExpCost, a, b, out);
}

void Multiply(DType dtype, const View& a, const View& b, const View& out) {
  Combine(FOOTHILL_PER_TARGET(kProduct), dtype, 1, a, b, out);
}

void TakeRoots(const View& values) {
  constexpr Kernels kRoots = FOOTHILL_PER_TARGET(kRootOfSum);
  Loop loop(values.shape, kRoots[Settings::Get().simd_target()][DType::kDouble], {.cost = 2});
  loop.Add(values);
  loop.Add(values);
  loop.Run();
}

void PlusLog1p(const View& a, const View& b, const View& out) {
  Combine(FOOTHILL_PER_TARGET(kPlusLog1p), DType::kDouble, kExpCost, a, b, out);
}

}  // namespace foothill::ops
#endif
