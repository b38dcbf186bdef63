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
  // Doubles would be gathered one by one. Loading two neighbours at once is several times faster.
  if constexpr (sizeof(hn::TFromD<D>) == 8) {
    alignas(64) static constexpr auto kColumns = [] {
      std::array<std::array<double, 16>, Table::kRows[0].size()> columns{};
      for (size_t row = 0; row < std::size(Table::kRows); ++row) {
        for (size_t i = 0; i < columns.size(); ++i) columns[i][row] = Table::kRows[row][i];
      }
      return columns;
    }();
    const hn::RebindToUnsigned<D> du;
    std::array<uint64_t, 4> at;
    hn::StoreU(hn::And(piece, hn::Set(du, kColumns.size() - 1)), du, at.data());
    return [d, at](int row) HWY_ATTR {
      const auto load = [&](int lane) HWY_ATTR {
        return hn::LoadU(hn::Half<D>(), &kColumns[at[lane]][row & ~1]);
      };
      const auto even = hn::Combine(d, load(2), load(0));
      const auto odd = hn::Combine(d, load(3), load(1));
      return row % 2 == 0 ? hn::InterleaveLower(d, even, odd) : hn::InterleaveUpper(d, even, odd);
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
