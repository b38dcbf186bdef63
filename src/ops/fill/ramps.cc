#include "ops/fill/ramps.h"

#include <type_traits>

#include "runtime/settings.h"

#define HWY_TARGET_INCLUDE "ops/fill/ramps.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

template <class D, class T>
HWY_INLINE int64_t WriteVectors(D d, T origin, T step, int64_t first, int64_t count, T* values) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  T start[kLanes];
  for (int64_t i = 0; i < kLanes; ++i) start[i] = static_cast<T>(first + i);
  if constexpr (std::is_integral_v<T>) {
    for (T& value : start) value = origin + value * step;
  }
  auto running = hn::LoadU(d, start);  // Values if they are integers, and otherwise indices.
  const auto advance = hn::Set(d, std::is_integral_v<T> ? kLanes * step : kLanes);
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes, running = running + advance) {
    if constexpr (std::is_integral_v<T>) {
      hn::StoreU(running, d, values + done);
    } else {
      hn::StoreU(Fma(running, hn::Set(d, step), hn::Set(d, origin)), d, values + done);
    }
  }
  return done;
}

template <class T>
void Ramp(T origin, T step, int64_t first, int64_t count, T* values) {
  const int64_t done = WriteVectors(hn::ScalableTag<T>(), origin, step, first, count, values);
  WriteVectors(hn::CappedTag<T, 1>(), origin, step, first + done, count - done, values + done);
}

constexpr auto kRealRamp = Ramp<double>;
constexpr auto kIntegerRamp = Ramp<uint64_t>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

template <class T>
using Ramps = PerTarget<void (*)(T, T, int64_t, int64_t, T*)>;

void WriteRamp(double origin, double step, int64_t first, int64_t count, double* values) {
  static constexpr Ramps<double> kRamps = FOOTHILL_PER_TARGET(kRealRamp);
  kRamps[Settings::Get().simd_target()](origin, step, first, count, values);
}

void WriteRamp(uint64_t origin, uint64_t step, int64_t first, int64_t count, uint64_t* values) {
  static constexpr Ramps<uint64_t> kRamps = FOOTHILL_PER_TARGET(kIntegerRamp);
  kRamps[Settings::Get().simd_target()](origin, step, first, count, values);
}

}  // namespace foothill::ops
#endif
