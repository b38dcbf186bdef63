// Tables of doubles, permuted as 32-bit words.
#if defined(FOOTHILL_SIMD_WORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_WORDS_INL_H
#undef FOOTHILL_SIMD_WORDS_INL_H
#else
#define FOOTHILL_SIMD_WORDS_INL_H
#endif

#include "simd/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// Lookup, but without a gather for 16 doubles on AVX2.
template <class D, class T, size_t kSize, class V>
HWY_INLINE V LookupWords(D d, const std::array<T, kSize>& table, V index) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(T) == 8 && kSize == 16) {
    const hn::Repartition<int32_t, D> di;
    const auto twice = hn::DupEven(hn::ShiftLeft<1>(hn::BitCast(di, index)));
    const auto odd = hn::BitCast(di, hn::Set(hn::RebindToSigned<D>(), int64_t{1} << 32));
    const auto* words = reinterpret_cast<const float*>(table.data());
    return hn::BitCast(d, Permute<32>(hn::Repartition<float, D>(), words, hn::Or(twice, odd)));
  }
#endif
  return Lookup(d, table, index);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
