// Polynomials in pieces, whose coefficients each lane takes from a table. A table has:
//   kScale, kSplit   a piece is 1/kSplit of a binade of 2 + kScale a, so pieces widen as a grows
//   kRows            one column for each piece: its centre c, then the terms in powers of a - c
#if defined(FOOTHILL_SIMD_PIECEWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PIECEWISE_INL_H
#undef FOOTHILL_SIMD_PIECEWISE_INL_H
#else
#define FOOTHILL_SIMD_PIECEWISE_INL_H
#endif

#include <utility>

#include "simd/exponent-inl.h"
#include "simd/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// The value lead + offset slope, before its last rounding.
template <class V>
struct Secant {
  V lead;
  V offset;
  V slope;

  HWY_INLINE V Value() const { return Fma(offset, slope, lead); }
};

/// The table's entries for each lane's piece.
template <class Table, class D, class Piece>
HWY_INLINE auto ColumnReader(D d, Piece piece) {
#if HWY_TARGET == HWY_AVX2
  // A row of these would take four permutations. Transposing the lanes' columns is faster.
  using T = hn::TFromD<D>;
  if constexpr (sizeof Table::kRows[0] > 64) {
    alignas(64) static constexpr auto kColumns = [] {
      std::array<std::array<T, std::bit_ceil(std::size(Table::kRows))>, Table::kRows[0].size()>
          columns{};
      for (size_t row = 0; row < std::size(Table::kRows); ++row) {
        for (size_t i = 0; i < columns.size(); ++i) columns[i][row] = Table::kRows[row][i];
      }
      return columns;
    }();
    return [d, at = Places<kColumns.size()>(d, piece)](int row) HWY_ATTR {
      constexpr int kHalf = hn::MaxLanes(D()) / 2;
      const auto load = [&](int lane) HWY_ATTR {
        const auto half = [&](int of) HWY_ATTR {
          return hn::LoadU(hn::Half<D>(), &kColumns[at[of]][row & -kHalf]);
        };
        return hn::Combine(d, half(lane + kHalf), half(lane));
      };
      const auto zip = [](auto tag, auto a, auto b, bool upper) HWY_ATTR {
        return upper ? hn::InterleaveUpper(tag, a, b) : hn::InterleaveLower(tag, a, b);
      };
      if constexpr (kHalf == 2) {
        return zip(d, load(0), load(1), row % 2 == 1);
      } else {
        const hn::Repartition<double, D> pairs;
        const auto first = hn::BitCast(pairs, zip(d, load(0), load(1), row % 4 >= 2));
        const auto second = hn::BitCast(pairs, zip(d, load(2), load(3), row % 4 >= 2));
        return hn::BitCast(d, zip(pairs, first, second, row % 2 == 1));
      }
    };
  } else
#endif
  {
    return [d, piece](int row) HWY_ATTR { return Lookup(d, Table::kRows[row], piece); };
  }
}

template <class Table, class D, class V>
HWY_INLINE auto PieceOf(D d, V a) {
  constexpr int kShift = kFractionBits<hn::TFromD<D>> - std::countr_zero(Table::kSplit);
  const V place = Fma(a, hn::Set(d, Table::kScale), hn::Set(d, 2));
  return hn::ShiftRight<kShift>(hn::BitCast(hn::RebindToUnsigned<D>(), place));
}

/// For a >= 0 within the table. Any other lane gets any value, but NaN gives NaN. The vectors take
/// turns at each term, since one alone is too long a chain to keep the CPU busy.
template <class Table, class D, class V, int kCount, size_t... kAt>
HWY_INLINE Several<Secant<V>, kCount> SecantsOfPieces(D d, Several<V, kCount> a,
                                                      std::index_sequence<kAt...> /*vectors*/) {
  constexpr int kLast = std::size(Table::kRows) - 1;
  const std::array entries = {ColumnReader<Table>(d, PieceOf<Table>(d, a.at[kAt]))...};
  const V offsets[] = {(a.at[kAt] - entries[kAt](0))...};
  V slopes[] = {entries[kAt](kLast)...};
#pragma GCC unroll 32
  for (int row = kLast - 1; row > 1; --row) {
    ((slopes[kAt] = Fma(slopes[kAt], offsets[kAt], entries[kAt](row))), ...);
  }
  return {{{entries[kAt](1), offsets[kAt], slopes[kAt]}...}};
}

template <class Table, class D, class V>
HWY_INLINE V Piecewise(D d, V a) {
  return SecantsOfPieces<Table>(d, Several<V, 1>{{a}}, std::index_sequence<0>()).at[0].Value();
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
