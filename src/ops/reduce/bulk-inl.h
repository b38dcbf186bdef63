// The commonest reducers on Highway's vectors, where the compiler's own are half as fast. They give
// the bits that the plain loops of reducer.cc do.
#if defined(FOOTHILL_OPS_REDUCE_BULK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_OPS_REDUCE_BULK_INL_H
#undef FOOTHILL_OPS_REDUCE_BULK_INL_H
#else
#define FOOTHILL_OPS_REDUCE_BULK_INL_H
#endif

#include "core/prefetch.h"
#include "engine/kernel.h"
#include "ops/reduce/read_ahead.h"
#include "ops/reduce/reducer.h"
#include "simd/order-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Each function takes what it can of some values into their states, and returns how many that is.
struct NoBulk {
  /// Into kLanes lanes. The result is a multiple of that.
  static HWY_INLINE int64_t Along(auto* /*lanes*/, const auto* /*x*/, int64_t /*count*/) {
    return 0;
  }

  /// The first columns of `kRows` rows, which are `stride` bytes apart.
  template <int kRows, bool kResumes>
  static HWY_INLINE int64_t Down(auto* /*states*/, const auto* /*x*/, int64_t /*stride*/,
                                 int64_t /*cols*/) {
    return 0;
  }
};

struct BulkFloatSum {
  using D = hn::CappedTag<double, ops::kLanes>;
  static constexpr int kWidth = hn::MaxLanes(D());

  static HWY_INLINE hn::Vec<D> Plus(hn::Vec<D> sum, const float* x) {
    const auto wide = hn::PromoteTo(D(), hn::LoadU(hn::Rebind<float, D>(), x));
    // The same sum, on the multiplier: AMD's adders are busy with the conversions.
    if constexpr (HWY_NATIVE_FMA && HWY_ARCH_X86) return hn::MulAdd(wide, hn::Set(D(), 1), sum);
    return sum + wide;
  }

  static HWY_INLINE int64_t Along(double* lanes, const float* x, int64_t count) {
    constexpr int kVectors = ops::kLanes / kWidth;
    hn::Vec<D> sums[kVectors];
    for (int i = 0; i < kVectors; ++i) sums[i] = hn::LoadU(D(), lanes + i * kWidth);
    int64_t done = 0;
    for (; done + ops::kLanes <= count; done += ops::kLanes) {
      // Each sum waits for the one before, so the loads alone do not run far enough ahead.
      ops::ReadAhead<ops::kLanes * sizeof(float)>(x + done);
      for (int i = 0; i < kVectors; ++i) sums[i] = Plus(sums[i], x + done + i * kWidth);
    }
    for (int i = 0; i < kVectors; ++i) hn::StoreU(sums[i], D(), lanes + i * kWidth);
    return done;
  }

  template <int kRows, bool kResumes>
  static HWY_INLINE int64_t Down(double* states, const float* x, int64_t stride, int64_t cols) {
    int64_t col = 0;
    for (; col + kWidth <= cols; col += kWidth) {
      if (col * sizeof(float) % kCacheLine == 0) {
        for (int row = kRows; row < 2 * kRows; ++row) Prefetch(x + col, row * stride);
      }
      auto sum = kResumes ? hn::LoadU(D(), states + col) : hn::Zero(D());
      for (int row = 0; row < kRows; ++row) {
        sum = Plus(sum, x + row * (stride / int64_t{sizeof(float)}) + col);
      }
      hn::StoreU(sum, D(), states + col);
    }
    return col;
  }
};

/// It ignores NaN, and gives up if a sum of the values shows that there may be one.
template <class T, bool kLargest>
struct BulkFloatingExtreme : NoBulk {
  static HWY_INLINE int64_t Along(T* lanes, const T* x, int64_t count) {
    const hn::CappedTag<T, ops::kLanes> d;
    constexpr int kWidth = hn::MaxLanes(decltype(d)());
    constexpr int kVectors = ops::kLanes / kWidth;
    hn::Vec<decltype(d)> best[kVectors];
    hn::Vec<decltype(d)> sums[kVectors];
    for (int i = 0; i < kVectors; ++i) sums[i] = best[i] = hn::LoadU(d, lanes + i * kWidth);
    int64_t done = 0;
    for (; done + 2 * ops::kLanes <= count; done += 2 * ops::kLanes) {
      ops::ReadAhead<2 * ops::kLanes * sizeof(T)>(x + done);
      for (int i = 0; i < kVectors; ++i) {
        const auto first = hn::LoadU(d, x + done + i * kWidth);
        const auto second = hn::LoadU(d, x + done + ops::kLanes + i * kWidth);
        best[i] = Beyond<T, kLargest>(d, best[i], Beyond<T, kLargest>(d, first, second));
        sums[i] += first + second;
      }
    }
    for (int i = 1; i < kVectors; ++i) sums[0] += sums[i];
    if (!hn::AllFalse(d, hn::IsNaN(sums[0]))) return 0;
    for (int i = 0; i < kVectors; ++i) hn::StoreU(best[i], d, lanes + i * kWidth);
    return done;
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
