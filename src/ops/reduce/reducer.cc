// Plain loops over kLanes independent values, which the compiler vectorises for each target.
#define HWY_TARGET_INCLUDE "ops/reduce/reducer.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include "core/elements.h"
#include "ops/reduce/bulk-inl.h"
#include "ops/reduce/reducer.h"
#include "runtime/settings.h"
#include "simd/complex_product.h"
#include "simd/unbounded.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::kLanes;
using ops::Measure;
using ops::ReducedBlock;
using ops::Reducer;
using Complex128 = Complex<double>;

template <class T>
HWY_INLINE bool IsNan(T x) {
  if constexpr (kIsComplex<T>) {
    return IsNan(x.re) || IsNan(x.im);
  } else {
    return x != x;
  }
}

// How two states combine.

template <class T>
struct Sum {
  using State = T;
  static constexpr T kIdentity{};
  static HWY_INLINE T Combine(T a, T b) {
    if constexpr (kIsComplex<T>) {
      return {a.re + b.re, a.im + b.im};
    } else {
      return a + b;
    }
  }
};

template <class T>
struct Product {
  using State = T;
  static constexpr T kIdentity = 1;
  static HWY_INLINE T Combine(T a, T b) { return a * b; }
};

template <class Part>
struct Product<Complex<Part>> {
  using State = Complex<Part>;
  static constexpr State kIdentity{1, 0};
  static HWY_INLINE State Combine(State a, State b) { return ComplexProduct(a, b); }
};

/// NaN beats every number.
template <class T, bool kLargest>
struct Extreme {
  using State = T;
  using Limits = std::numeric_limits<T>;
  static constexpr T kTop = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T kBottom = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static constexpr T kIdentity = kLargest ? kBottom : kTop;
  static HWY_INLINE bool Beats(T b, T a) { return kLargest ? b > a : b < a; }
  static HWY_INLINE T Combine(T a, T b) {
    const T beyond = Beats(b, a) ? b : a;
    return IsNan(b) ? b : beyond;
  }
};

// What a value counts as. The arguments are the value, its center and the parameter.

constexpr auto kItself = [](auto x, double, double) HWY_ATTR { return x; };
constexpr auto kUnlessNan = []<class T>(T x, double, double)
                                HWY_ATTR { return IsNan(x) ? T{} : x; };
constexpr auto kDeviation = [](double x, double center, double) HWY_ATTR { return x - center; };
constexpr auto kSquaredDeviation = [](double x, double center, double)
                                       HWY_ATTR { return (x - center) * (x - center); };
constexpr auto kSquare = [](double x, double, double) HWY_ATTR { return x * x; };
constexpr auto kScaledSquare = [](double x, double scale, double)
                                   HWY_ATTR { return (x * scale) * (x * scale); };
constexpr auto kPower = [](double x, double unit, double p)
                            HWY_ATTR { return std::pow(std::abs(x) / unit, p); };
constexpr auto kOneApart = [](double x, double, double) HWY_ATTR {
  return Complex128{x == 1 ? 0 : x, x == 1 ? 1.0 : 0.0};
};
constexpr auto kUnboundedParts = [](Complex128 x, double, double) HWY_ATTR {
  return Complex<Unbounded>{x.re, x.im};
};
constexpr auto kMagnitude = [](double x, double, double) HWY_ATTR { return std::abs(x); };
constexpr auto kNonzero = [](double x, double, double) HWY_ATTR { return x != 0 ? 1.0 : 0.0; };

template <class Map>
constexpr bool kIsCommon =
    std::is_same_v<Map, decltype(kItself)> || std::is_same_v<Map, decltype(kSquare)>;

/// The elements that hold a state. An Unbounded takes two.
template <class State>
struct CellOf : std::type_identity<State> {};
template <>
struct CellOf<Unbounded> : std::type_identity<double> {};
template <>
struct CellOf<Complex<Unbounded>> : std::type_identity<Complex128> {};

template <class In, class Fold, class Map>
struct BulkOf : NoBulk {};
template <>
struct BulkOf<float, Sum<double>, decltype(kItself)> : BulkFloatSum {};
template <std::floating_point T, bool kLargest>
struct BulkOf<T, Extreme<T, kLargest>, decltype(kItself)> : BulkFloatingExtreme<T, kLargest> {};

template <class In, class Fold, const auto& kMap, bool kCentered = false>
struct Loops {
  using State = typename Fold::State;
  using Map = std::remove_reference_t<decltype(kMap)>;
  using Bulk = BulkOf<In, Fold, Map>;

  static HWY_INLINE State Step(State state, In x, double center, double parameter) {
    return Fold::Combine(state, static_cast<State>(kMap(x, center, parameter)));
  }

  static HWY_INLINE const In* Row(const ReducedBlock& block, int64_t row) {
    return reinterpret_cast<const In*>(block.data + row * block.row_stride);
  }

  template <int kHalf>
  static HWY_INLINE State FoldLanes(const State* lanes) {
    State folded[kHalf];
#pragma GCC unroll 1
    for (int lane = 0; lane < kHalf; ++lane) {
      folded[lane] = Fold::Combine(lanes[lane], lanes[lane + kHalf]);
    }
    if constexpr (kHalf > 1) return FoldLanes<kHalf / 2>(folded);
    return folded[0];
  }

  static HWY_INLINE State OfChunk(const In* x, int64_t count, double center, double parameter) {
    State lanes[kLanes];
    for (State& lane : lanes) lane = Fold::kIdentity;
    const int64_t done = Bulk::Along(lanes, x, count);
    for (x += done, count -= done; count >= kLanes; x += kLanes, count -= kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) {
        lanes[lane] = Step(lanes[lane], x[lane], center, parameter);
      }
    }
    for (int lane = 0; lane < count; ++lane) {
      lanes[lane] = Step(lanes[lane], x[lane], center, parameter);
    }
    return FoldLanes<kLanes / 2>(lanes);
  }

  /// With a length that it knows, the compiler takes several rows at once.
  template <int kCols>
  static HWY_INLINE void ShortRows(const In* __restrict x, int64_t rows, State* __restrict states) {
    for (int64_t row = 0; row < rows; ++row) {
      State state = Fold::kIdentity;
      for (int i = 0; i < kCols; ++i) state = Step(state, x[row * kCols + i], 0, 0);
      states[row] = state;
    }
  }

  [[gnu::noinline]] static void BegunRows(const ReducedBlock& block) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const State* begun = reinterpret_cast<const State*>(block.begun) + row * kLanes;
      State lanes[kLanes];
      if (block.cols > 0) {
        std::copy_n(std::exchange(begun, lanes), kLanes, lanes);
        for (int64_t i = 0; i < block.cols; ++i) {
          lanes[i % kLanes] = Step(lanes[i % kLanes], Row(block, row)[i], 0, 0);
        }
      }
      reinterpret_cast<State*>(block.states)[row] = FoldLanes<kLanes / 2>(begun);
    }
  }

  static void Rows(const ReducedBlock& block) {
    if constexpr (std::is_same_v<Fold, Sum<double>> && kIsCommon<Map>) {
      auto* states = reinterpret_cast<State*>(block.states);
      if (block.begun != nullptr) return BegunRows(block);
      if (HWY_TARGET != HWY_SCALAR && block.row_stride == block.cols * int64_t{sizeof(In)}) {
        if (block.cols == 2) return ShortRows<2>(Row(block, 0), block.rows, states);
        if (block.cols == 3) return ShortRows<3>(Row(block, 0), block.rows, states);
        if (block.cols == 4) return ShortRows<4>(Row(block, 0), block.rows, states);
      }
    }
    AnyRows(block);
  }

  [[gnu::noinline]] static void AnyRows(const ReducedBlock& given) {
    const ReducedBlock block = given;  // No store can change a copy.
    for (int64_t row = 0; row < block.rows; ++row) {
      const In* x = Row(block, row);
      const double center = kCentered ? block.centers[row] : 0;
      State state = Fold::kIdentity;
      if (block.cols > kLanes) {
        state = OfChunk(x, block.cols, center, block.parameter);
      } else {
        for (int i = 0; i < block.cols; ++i) state = Step(state, x[i], center, block.parameter);
      }
      reinterpret_cast<State*>(block.states)[row] = state;
    }
  }

  template <int kRows, bool kResumes>
  static HWY_INLINE void AddRows(const ReducedBlock block, int64_t first,
                                 State* __restrict states) {
    const int64_t done = Bulk::template Down<kRows, kResumes>(states, Row(block, first),
                                                              block.row_stride, block.cols);
    for (int64_t col = done; col < block.cols; ++col) {
      State state = kResumes ? states[col] : Fold::kIdentity;
      const double center = kCentered ? block.centers[col] : 0;
      for (int row = 0; row < kRows; ++row) {
        state = Step(state, Row(block, first + row)[col], center, block.parameter);
      }
      states[col] = state;
    }
  }

  static void Columns(const ReducedBlock& block) {
    constexpr int kAtOnce = 4;
    auto* states = reinterpret_cast<State*>(block.states);
    int64_t row = 0;
    if (!block.resumes && block.rows >= kAtOnce) {
      AddRows<kAtOnce, false>(block, std::exchange(row, kAtOnce), states);
    } else if (!block.resumes) {
      for (int64_t col = 0, cols = block.cols; col < cols; ++col) states[col] = Fold::kIdentity;
    }
    for (; row + kAtOnce <= block.rows; row += kAtOnce) AddRows<kAtOnce, true>(block, row, states);
    for (; row < block.rows; ++row) AddRows<1, true>(block, row, states);
  }

  static void Merge(std::byte* states, const std::byte* others, int64_t count) {
    State* __restrict a = reinterpret_cast<State*>(states);
    const State* __restrict b = reinterpret_cast<const State*>(others);
    for (int64_t i = 0; i < count; ++i) a[i] = Fold::Combine(a[i], b[i]);
  }

  using Cell = typename CellOf<State>::type;
  static constexpr int kCells = std::is_same_v<Cell, State> ? 1 : 2;
  static constexpr Reducer kReducer{DTypeOf<In>(), DTypeOf<Cell>(), kCells, Rows, Columns, Merge};
};

template <class T, bool kLargest>
struct ExtremeLoops : Loops<T, Extreme<T, kLargest>, kItself> {
  using Base = Loops<T, Extreme<T, kLargest>, kItself>;

  /// If any value is NaN, so is the extreme.
  static HWY_INLINE bool Is(T x, T extreme) { return x == extreme || IsNan(x); }

  static HWY_INLINE int64_t Find(const T* x, int64_t count, T extreme) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int64_t>(hn::Lanes(d));
    int64_t i = 0;
    const auto matches = [&](int vector) HWY_ATTR {
      return hn::Eq(hn::LoadU(d, x + i + vector * lanes), hn::Set(d, extreme));
    };
    for (; !IsNan(extreme) && i + 4 * lanes <= count; i += 4 * lanes) {
      if (!hn::AllFalse(d, hn::Or(hn::Or(matches(0), matches(1)), hn::Or(matches(2), matches(3)))))
        break;
    }
    for (; !IsNan(extreme) && i + lanes <= count; i += lanes) {
      if (!hn::AllFalse(d, matches(0))) return i + hn::FindFirstTrue(d, matches(0));
    }
    while (i + 1 < count && !Is(x[i], extreme)) ++i;
    return i;
  }

  static void LocateInRows(const ReducedBlock& block) {
    T* extremes = reinterpret_cast<T*>(block.states);
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* x = Base::Row(block, row);
      const int64_t index = Find(x, block.cols, extremes[row]);
      block.indices[row] = block.first_index + index;
      extremes[row] = x[index];  // It may be the other zero.
    }
  }

  static void LocateInColumns(const ReducedBlock& given) {
    const ReducedBlock block = given;
    T* __restrict extremes = reinterpret_cast<T*>(block.states);
    int64_t* __restrict indices = block.indices;
    for (int64_t row = block.rows - 1; row >= 0; --row) {
      const T* x = Base::Row(block, row);
      for (int64_t col = 0; col < block.cols; ++col) {
        const bool found = Is(x[col], extremes[col]);
        indices[col] = found ? block.first_index + row : indices[col];
        extremes[col] = found ? x[col] : extremes[col];
      }
    }
  }

  static HWY_INLINE bool Wins(T later, T x) {
    return !IsNan(x) && (IsNan(later) || Extreme<T, kLargest>::Beats(later, x));
  }

  static bool Beats(const std::byte* later, const std::byte* state) {
    return Wins(*reinterpret_cast<const T*>(later), *reinterpret_cast<const T*>(state));
  }

  static void MergeLater(std::byte* states, int64_t* indices, const std::byte* later,
                         const int64_t* later_indices, int64_t count) {
    T* a = reinterpret_cast<T*>(states);
    const T* b = reinterpret_cast<const T*>(later);
    for (int64_t i = 0; i < count; ++i) {
      if (!Wins(b[i], a[i])) continue;
      a[i] = b[i];
      indices[i] = later_indices[i];
    }
  }

  static constexpr Reducer kReducer{
      DTypeOf<T>(), DTypeOf<T>(),    1,     Base::Rows, Base::Columns, Base::Merge,
      LocateInRows, LocateInColumns, Beats, MergeLater};
};

template <class Fold, const auto& kMap, bool kCentered = false>
const Reducer& OfReals(DType dtype) {
  return Widened(dtype) == DType::kFloat ? Loops<float, Fold, kMap, kCentered>::kReducer
                                         : Loops<double, Fold, kMap, kCentered>::kReducer;
}

template <template <class> class Fold, const auto& kMap>
const Reducer& OfNumbers(DType dtype) {
  if (IsComplex(dtype)) return Loops<Complex128, Fold<Complex128>, kMap>::kReducer;
  if (IsIntegral(dtype)) return Loops<uint64_t, Fold<uint64_t>, kItself>::kReducer;
  return OfReals<Fold<double>, kMap>(dtype);
}

template <bool kLargest>
const Reducer& OfExtremes(DType dtype) {
  switch (Widened(dtype)) {
    case DType::kBool:
    case DType::kUInt8:
      return ExtremeLoops<uint8_t, kLargest>::kReducer;
    case DType::kUInt32:
    case DType::kInt64:
      return ExtremeLoops<int64_t, kLargest>::kReducer;
    case DType::kUInt64:
      return ExtremeLoops<uint64_t, kLargest>::kReducer;
    case DType::kFloat:
      return ExtremeLoops<float, kLargest>::kReducer;
    case DType::kDouble:
      return ExtremeLoops<double, kLargest>::kReducer;
    default:
      return ExtremeLoops<int32_t, kLargest>::kReducer;
  }
}

const Reducer& Choose(Measure measure, DType dtype) {
  switch (measure) {
    case Measure::kSum:
      return OfNumbers<Sum, kItself>(dtype);
    case Measure::kNanSum:
      return OfNumbers<Sum, kUnlessNan>(dtype);
    case Measure::kProduct:
      return OfNumbers<Product, kItself>(dtype);
    case Measure::kUnboundedProduct:
      return IsComplex(dtype)
                 ? Loops<Complex128, Product<Complex<Unbounded>>, kUnboundedParts>::kReducer
                 : Loops<double, Product<Unbounded>, kItself>::kReducer;
    case Measure::kMax:
      return OfExtremes<true>(dtype);
    case Measure::kMin:
      return OfExtremes<false>(dtype);
    case Measure::kDeviations:
      return Loops<double, Sum<double>, kDeviation, true>::kReducer;
    case Measure::kSquaredDeviations:
      return OfReals<Sum<double>, kSquaredDeviation, true>(dtype);
    case Measure::kSquares:
      return OfReals<Sum<double>, kSquare>(dtype);
    case Measure::kScaledSquares:
      return Loops<double, Sum<double>, kScaledSquare, true>::kReducer;
    case Measure::kPowers:
      return Loops<double, Sum<double>, kPower, true>::kReducer;
    case Measure::kOnesApart:
      return Loops<double, Sum<Complex128>, kOneApart>::kReducer;
    case Measure::kMagnitudes:
      return Loops<double, Sum<double>, kMagnitude>::kReducer;
    case Measure::kNonzeros:
      return Loops<double, Sum<double>, kNonzero>::kReducer;
    case Measure::kLargestMagnitude:
      return Loops<double, Extreme<double, true>, kMagnitude>::kReducer;
    case Measure::kSmallestMagnitude:
      break;
  }
  return Loops<double, Extreme<double, false>, kMagnitude>::kReducer;
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

const Reducer& ReducerFor(Measure measure, DType dtype) {
  constexpr PerTarget<decltype(ReducerFor)> kChoose = FOOTHILL_PER_TARGET(Choose);
  return kChoose[Settings::Get().simd_target()](measure, dtype);
}

}  // namespace foothill::ops
#endif
