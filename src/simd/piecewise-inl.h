// Polynomials in pieces, whose coefficients each lane takes from a table. A table has:
//   kScale, kSplit   a piece is 1/kSplit of a binade of 2 + kScale a, so pieces widen as a grows
//   kRows            one column for each piece: its centre c, then the terms in powers of a - c
#if defined(FOOTHILL_SIMD_PIECEWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PIECEWISE_INL_H
#undef FOOTHILL_SIMD_PIECEWISE_INL_H
#else
#define FOOTHILL_SIMD_PIECEWISE_INL_H
#endif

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

/// For a >= 0 within the table. Any other lane gets any value, but NaN gives NaN.
template <class Table, class D, class V>
HWY_INLINE Secant<V> SecantOfPiece(D d, V a) {
  constexpr int kShift = kFractionBits<hn::TFromD<D>> - std::countr_zero(Table::kSplit);
  constexpr int kLast = std::size(Table::kRows) - 1;
  const V place = Fma(a, hn::Set(d, Table::kScale), hn::Set(d, 2));
  const auto piece = hn::ShiftRight<kShift>(hn::BitCast(hn::RebindToUnsigned<D>(), place));
  const auto entry = ColumnReader<Table>(d, piece);
  const V offset = a - entry(0);
  V slope = entry(kLast);
#pragma GCC unroll 32
  for (int row = kLast - 1; row > 1; --row) slope = Fma(slope, offset, entry(row));
  return {entry(1), offset, slope};
}

template <class Table, class D, class V>
HWY_INLINE V Piecewise(D d, V a) {
  const Secant<V> secant = SecantOfPiece<Table>(d, a);
  return Fma(secant.offset, secant.slope, secant.lead);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
