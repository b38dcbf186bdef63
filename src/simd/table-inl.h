// Small tables, held in registers where the instruction set can permute them.
#if defined(FOOTHILL_SIMD_TABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_TABLE_INL_H
#undef FOOTHILL_SIMD_TABLE_INL_H
#else
#define FOOTHILL_SIMD_TABLE_INL_H
#endif

#include <bit>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
/// The entries that one instruction chooses among.
template <class D>
inline constexpr size_t kPermuted = (HWY_TARGET == HWY_AVX3 ? 2 : 1) * hn::MaxLanes(D());

template <size_t kSize, class D, class T, class Bits>
HWY_INLINE hn::Vec<D> Permute([[maybe_unused]] D d, const T* table, Bits bits) {
  if constexpr (kSize > kPermuted<D>) {
    constexpr int kToSign = 8 * sizeof(T) - std::bit_width(kSize / 2);
    return hn::IfNegativeThenElse(hn::BitCast(d, hn::ShiftLeft<kToSign>(bits)),
                                  Permute<kSize / 2>(d, table + kSize / 2, bits),
                                  Permute<kSize / 2>(d, table, bits));
  }
#if HWY_TARGET == HWY_AVX3
  else if constexpr (kSize == 4) {
    return {_mm512_permutevar_ps(hn::LoadDup128(d, table).raw, bits.raw)};
  } else if constexpr (kSize < hn::MaxLanes(D())) {
    return {_mm512_permutexvar_ps(bits.raw, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)))};
  } else if constexpr (kSize == hn::MaxLanes(D())) {
    return hn::TableLookupLanes(hn::LoadU(d, table), hn::Indices512<T>{bits.raw});
  } else if constexpr (sizeof(T) == 4) {
    return {_mm512_permutex2var_ps(_mm512_loadu_ps(table), bits.raw, _mm512_loadu_ps(table + 16))};
  } else {
    return {_mm512_permutex2var_pd(_mm512_loadu_pd(table), bits.raw, _mm512_loadu_pd(table + 8))};
  }
#else
  else if constexpr (kSize == 4) {
    return {_mm256_permutevar_ps(hn::LoadDup128(d, table).raw, bits.raw)};
  } else {
    return {_mm256_permutevar8x32_ps(_mm256_loadu_ps(table), bits.raw)};
  }
#endif
}
#endif

/// `index % kSize` of each lane, as scalars.
template <size_t kSize, class D, class Index>
HWY_INLINE auto Places(D /*d*/, Index index) {
  const hn::RebindToUnsigned<D> du;
  std::array<hn::TFromD<decltype(du)>, hn::MaxLanes(D())> at;
  hn::StoreU(hn::And(hn::BitCast(du, index), hn::Set(du, kSize - 1)), du, at.data());
  return at;
}

/// `table[index % kSize]` for each lane of a full vector; `index` is taken as its bits. One
/// instruction serves 32 floats or 16 doubles with AVX-512, and 8 floats with AVX2. One for 4
/// floats stays within 128 bits, so NEON has it too, and on Zen it takes half the time.
template <class D, class T, size_t kSize, class Index>
HWY_INLINE hn::Vec<D> Lookup(D d, const std::array<T, kSize>& table, Index index) {
  static_assert(kSize >= (sizeof(T) == 4 ? 4 : 8) && std::has_single_bit(kSize));
  const hn::RebindToSigned<D> di;
  const auto bits = hn::BitCast(di, index);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  if constexpr (kSize <= 4 * kPermuted<D> && hn::MaxLanes(D()) >= 8) {
    return Permute<kSize>(d, table.data(), bits);
  }
#endif
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(T) == 8) {  // Faster than permuting their halves, or than a gather.
    const auto at = Places<kSize>(d, index);
    const auto entry = [&](int lane) HWY_ATTR { return hn::Set(d, table[at[lane]]).raw; };
    return {_mm256_blend_pd(_mm256_blend_pd(entry(0), entry(1), 0b0010),
                            _mm256_blend_pd(entry(2), entry(3), 0b1000), 0b1100)};
  }
#endif
  const auto place = hn::And(bits, hn::Set(di, kSize - 1));
  if constexpr (kSize == hn::MaxLanes(D())) {
    return hn::TableLookupLanes(hn::LoadU(d, table.data()), hn::IndicesFromVec(d, place));
  } else {
    return hn::GatherIndex(d, table.data(), place);
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
