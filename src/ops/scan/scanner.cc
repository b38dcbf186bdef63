#define HWY_TARGET_INCLUDE "ops/scan/scanner.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>

#include "core/convert.h"
#include "ops/scan/scanner.h"
#include "runtime/settings.h"
#include "simd/complex_product.h"
#include "simd/unbounded.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::ScannedBlock;
using ops::Scanner;

template <bool kMultiplies, class T>
HWY_INLINE T Combine(T a, T b) {
  if constexpr (!kIsComplex<T>) {
    return kMultiplies ? a * b : a + b;
  } else if constexpr (kMultiplies) {
    return ComplexProduct(a, b);
  } else {
    return {a.re + b.re, a.im + b.im};
  }
}

/// Between a value and a state.
template <class To, class From>
HWY_INLINE To As(From x) {
  if constexpr (kIsComplex<To>) {
    return {As<decltype(To::re)>(x.re), As<decltype(To::re)>(x.im)};
  } else if constexpr (std::is_same_v<From, Unbounded>) {
    return static_cast<To>(static_cast<double>(x));
  } else {
    return static_cast<To>(x);
  }
}

template <class T>
HWY_INLINE T* Line(const ops::ScannedArray& array, int64_t outer) {
  return reinterpret_cast<T*>(array.data) + outer * array.outer_stride;
}

template <class T, class State, bool kMultiplies>
void Columns(const ScannedBlock& given) {
  const ScannedBlock block = given;  // No store can change a copy.
  State* __restrict states = reinterpret_cast<State*>(block.states);
  for (int64_t outer = 0; outer < block.outer; ++outer) {
    for (int64_t row = 0; row < block.length; ++row) {
      const T* x = Line<T>(block.in, outer) + row * block.in.stride;
      T* y = Line<T>(block.out, outer) + row * block.out.stride;
      if (row == 0 && !block.resumes) {
        for (int64_t col = 0; col < block.inner; ++col) states[col] = As<State>(y[col] = x[col]);
        continue;
      }
      for (int64_t col = 0; col < block.inner; ++col) {
        states[col] = Combine<kMultiplies>(states[col], As<State>(x[col]));
        y[col] = As<T>(states[col]);
      }
    }
  }
}

template <class T, class State, bool kMultiplies>
void Rows(const ScannedBlock& given) {
  const ScannedBlock block = given;
  auto* last = reinterpret_cast<State*>(block.states);
  for (int64_t outer = 0; outer < block.outer; ++outer) {
    const T* x = Line<T>(block.in, outer);
    T* y = Line<T>(block.out, outer);
    State state = block.resumes ? *last : As<State>(y[0] = x[0]);
    for (int64_t i = block.resumes ? 0 : 1; i < block.length; ++i) {
      state = Combine<kMultiplies>(state, As<State>(x[i]));
      y[i] = As<T>(state);
    }
    *last = state;
  }
}

/// Takes four values a step. Each sum extends the one before it, so sums of values that are not
/// negative never fall. The compiler's own vectors keep that order on every target.
template <bool kStores, class T>
HWY_INLINE double Chunk(const T* x, T* y, int64_t count, double carry) {
  using Sums [[gnu::vector_size(4 * sizeof(double))]] = double;
  using Values [[gnu::vector_size(4 * sizeof(T))]] = T;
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

/// The same additions, one at a time.
template <bool kStores>
HWY_INLINE Unbounded Chunk(const double* x, double* y, int64_t count, Unbounded carry) {
  Unbounded total = -0.0;
  int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const Unbounded pair = Unbounded(x[i]) + x[i + 1];
    const Unbounded sums[] = {x[i], pair, x[i + 2] + pair, (Unbounded(x[i + 2]) + x[i + 3]) + pair};
    for (int j = 0; j < 4; ++j) y[i + j] = As<double>(carry + (total + sums[j]));
    total = total + sums[3];
  }
  for (; i < count; ++i) {
    total = total + x[i];
    y[i] = As<double>(carry + total);
  }
  return total;
}

template <class T, class State>
void RowsInChunks(const ScannedBlock& given) {
  const ScannedBlock block = given;
  auto* last = reinterpret_cast<State*>(block.states);
  for (int64_t outer = 0; outer < block.outer; ++outer) {
    State carry = block.resumes ? *last : State(-0.0);
    for (int64_t done = 0; done < block.length; done += ops::kScanChunk) {
      carry = carry + Chunk<true>(Line<const T>(block.in, outer) + done,
                                  Line<T>(block.out, outer) + done,
                                  std::min(ops::kScanChunk, block.length - done), carry);
    }
    *last = carry;
  }
}

template <class T>
double TotalOfChunk(const std::byte* in, int64_t count) {
  return Chunk<false, T>(reinterpret_cast<const T*>(in), nullptr, count, 0.0);
}

template <class T, class State, bool kMultiplies>
constexpr Scanner Describe(const Scanner* unbounded = nullptr) {
  static_assert(sizeof(State) <= ops::kLargestScanState);
  Scanner scanner{DTypeOf<T>(), sizeof(State), Columns<T, State, kMultiplies>, nullptr, unbounded};
  if constexpr (std::is_floating_point_v<T> && !kMultiplies) {
    scanner.rows = RowsInChunks<T, State>;
    scanner.total = TotalOfChunk<T>;
  } else {
    scanner.rows = Rows<T, State, kMultiplies>;
  }
  return scanner;
}

template <class T, class State, bool kMultiplies>
constexpr Scanner kPlain = Describe<T, State, kMultiplies>();

template <class T, class State, class UnboundedState, bool kMultiplies>
constexpr Scanner kGuarded =
    Describe<T, State, kMultiplies>(&kPlain<T, UnboundedState, kMultiplies>);

template <bool kMultiplies>
const Scanner& OfDType(DType dtype) {
  using Complex128 = Complex<double>;
  // Unsigned arithmetic, so that it wraps.
  static constexpr Scanner kSigned{DType::kInt64, sizeof(uint64_t),
                                   Columns<uint64_t, uint64_t, kMultiplies>,
                                   Rows<uint64_t, uint64_t, kMultiplies>};
  if (IsIntegral(dtype)) return kSigned;
  if constexpr (kMultiplies) {
    if (dtype == DType::kFloat) return kGuarded<float, double, Unbounded, true>;
  } else if (RealOf(dtype) != DType::kDouble) {  // No sum of these overflows a double.
    if (IsComplex(dtype)) return kPlain<Complex128, Complex128, false>;
    return dtype == DType::kFloat ? kPlain<float, double, false> : kPlain<double, double, false>;
  }
  return IsComplex(dtype) ? kGuarded<Complex128, Complex128, Complex<Unbounded>, kMultiplies>
                          : kGuarded<double, double, Unbounded, kMultiplies>;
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
