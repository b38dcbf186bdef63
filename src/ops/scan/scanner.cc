#define HWY_TARGET_INCLUDE "ops/scan/scanner.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>

#include "core/convert.h"
#include "ops/scan/scanner.h"
#include "runtime/settings.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::Scanner;

template <bool kMultiplies, class T>
HWY_INLINE T Combine(T a, T b) {
  if constexpr (!kIsComplex<T>) {
    return kMultiplies ? a * b : a + b;
  } else if constexpr (kMultiplies) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  } else {
    return {a.re + b.re, a.im + b.im};
  }
}

template <class T, class State, bool kMultiplies>
void Columns(const std::byte* in, std::byte* out, int64_t rows, int64_t cols, int64_t stride,
             std::byte* memory) {
  State* __restrict states = reinterpret_cast<State*>(memory);
  const T* x = reinterpret_cast<const T*>(in);
  T* y = reinterpret_cast<T*>(out);
  for (int64_t col = 0; col < cols; ++col) states[col] = y[col] = x[col];
  for (int64_t row = 1; row < rows; ++row) {
    x += stride;
    y += stride;
    for (int64_t col = 0; col < cols; ++col) {
      states[col] = Combine<kMultiplies, State>(states[col], x[col]);
      y[col] = static_cast<T>(states[col]);
    }
  }
}

template <class T, class State, bool kMultiplies>
void Row(const std::byte* in, std::byte* out, int64_t count) {
  const T* x = reinterpret_cast<const T*>(in);
  T* y = reinterpret_cast<T*>(out);
  State state = y[0] = x[0];
  for (int64_t i = 1; i < count; ++i) {
    state = Combine<kMultiplies, State>(state, x[i]);
    y[i] = static_cast<T>(state);
  }
}

/// Takes four values a step. Each sum extends the one before it, so sums of values that are not
/// negative never fall. The compiler's own vectors keep that order on every target.
template <class T, bool kStores>
double Chunk(const std::byte* in, std::byte* out, int64_t count, double carry) {
  using Sums [[gnu::vector_size(4 * sizeof(double))]] = double;
  using Values [[gnu::vector_size(4 * sizeof(T))]] = T;
  const T* x = reinterpret_cast<const T*>(in);
  T* y = reinterpret_cast<T*>(out);
  const Sums zeros = -Sums{};
  Sums total = zeros;
  int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    Sums sums = {x[i], x[i + 1], x[i + 2], x[i + 3]};
    sums += __builtin_shufflevector(zeros, sums, 0, 4, 2, 6);
    sums += __builtin_shufflevector(zeros, sums, 0, 1, 5, 5);
    if constexpr (kStores) {
      const Values results = __builtin_convertvector(carry + (total + sums), Values);
      std::memcpy(y + i, &results, sizeof results);
    }
    total += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
  }
  double rest = total[0];
  for (; i < count; ++i) {
    rest += x[i];
    if constexpr (kStores) y[i] = static_cast<T>(carry + rest);
  }
  return rest;
}

template <class T, class State, bool kMultiplies>
constexpr Scanner Describe() {
  Scanner scanner{DTypeOf<T>(), Columns<T, State, kMultiplies>, Row<T, State, kMultiplies>};
  if constexpr (std::is_floating_point_v<T> && !kMultiplies) {
    scanner.chunk = Chunk<T, true>;
    scanner.total = Chunk<T, false>;
  }
  return scanner;
}

template <bool kMultiplies>
const Scanner& OfDType(DType dtype) {
  static constexpr Scanner kFloat = Describe<float, double, kMultiplies>();
  static constexpr Scanner kDouble = Describe<double, double, kMultiplies>();
  static constexpr Scanner kComplex = Describe<Complex<double>, Complex<double>, kMultiplies>();
  static constexpr Scanner kSigned{DType::kInt64, Columns<uint64_t, uint64_t, kMultiplies>,
                                   Row<uint64_t, uint64_t, kMultiplies>};
  if (IsIntegral(dtype)) return kSigned;  // Unsigned arithmetic, so that it wraps.
  return IsComplex(dtype) ? kComplex : dtype == DType::kFloat ? kFloat : kDouble;
}

const Scanner& Choose(bool multiplies, DType dtype) {
  return multiplies ? OfDType<true>(dtype) : OfDType<false>(dtype);
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

const Scanner& ScannerFor(bool multiplies, DType dtype) {
  constexpr PerTarget<decltype(ScannerFor)> kChoose = FOOTHILL_PER_TARGET(Choose);
  return kChoose[Settings::Get().simd_target()](multiplies, dtype);
}

}  // namespace foothill::ops
#endif
