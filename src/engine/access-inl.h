// How each kind of element moves between memory and vectors. A kernel's formula sees only the
// vectors: floats for half types, separate parts for complex numbers, and so on.
#if defined(FOOTHILL_ENGINE_ACCESS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINE_ACCESS_INL_H
#undef FOOTHILL_ENGINE_ACCESS_INL_H
#else
#define FOOTHILL_ENGINE_ACCESS_INL_H
#endif

#include <hwy/cache_control.h>

#include <utility>

#include "core/elements.h"
#include "simd/half-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

/// `kCount` adjacent elements that all get the same treatment, so their order in the vectors does
/// not matter and costs no shuffle.
template <class E, int kCount>
struct Adjacent {
  E at[kCount];
};

/// Three adjacent elements, with one vector for each place.
template <class T>
struct Triple {
  T at[3];
};

template <class D>
HWY_INLINE void StoreVector(D d, hn::Vec<D> v, std::byte* to, bool stream) {
  auto* lanes = reinterpret_cast<hn::TFromD<D>*>(to);
  if constexpr (HWY_ARCH_X86 && hn::MaxLanes(D()) * sizeof(*lanes) >= 16) {
    if (stream) return hn::Stream(v, d, lanes);
  }
  hn::StoreU(v, d, lanes);
}

/// Stores an array of whole vectors. Once this is inlined, the array lives in registers.
template <class D, class T, size_t kCount>
HWY_INLINE void StoreArray(D d, const T (&array)[kCount], std::byte* to, bool stream) {
  using Lane = hn::TFromD<D>;
  constexpr size_t kVectorBytes = hn::MaxLanes(D()) * sizeof(Lane);
#pragma GCC unroll 16
  for (size_t offset = 0; offset < sizeof array; offset += kVectorBytes) {
    const auto* from = reinterpret_cast<const std::byte*>(array) + offset;
    StoreVector(d, hn::LoadU(d, reinterpret_cast<const Lane*>(from)), to + offset, stream);
  }
}

template <class T>
struct Access {
  using Lane = T;

  template <class D>
  static HWY_INLINE hn::Vec<D> Load(D d, const std::byte* from) {
    return hn::LoadU(d, reinterpret_cast<const T*>(from));
  }
  template <class D>
  static HWY_INLINE void Store(D d, hn::Vec<D> v, std::byte* to, bool stream) {
    StoreVector(d, v, to, stream);
  }
};

/// Lanes are 0 or 1.
template <>
struct Access<Bool> : Access<uint8_t> {
  template <class D>
  static HWY_INLINE hn::Vec<D> Load(D d, const std::byte* from) {
    return hn::Min(Access<uint8_t>::Load(d, from), hn::Set(d, 1));
  }
};

template <class Half>
requires kIsHalf<Half>
struct Access<Half> {
  using Lane = float;

  template <class D>
  static HWY_INLINE hn::Vec<D> Load(D d, const std::byte* from) {
    return WidenHalf<Half>(d, Access<uint16_t>::Load(HalfBits<D>(), from));
  }
  template <class D>
  static HWY_INLINE void Store(D d, hn::Vec<D> v, std::byte* to, bool stream) {
    StoreVector(HalfBits<D>(), NarrowToHalf<Half>(d, v), to, stream);
  }
};

template <class T>
struct Access<Complex<T>> {
  using Lane = T;

  template <class D>
  static HWY_INLINE ComplexVec<hn::Vec<D>> Load(D d, const std::byte* from) {
    ComplexVec<hn::Vec<D>> z{hn::Zero(d), hn::Zero(d)};
    hn::LoadInterleaved2(d, reinterpret_cast<const T*>(from), z.re, z.im);
    return z;
  }
  template <class D>
  static HWY_INLINE void Store(D d, ComplexVec<hn::Vec<D>> z, std::byte* to, bool stream) {
    T interleaved[2 * hn::MaxLanes(D())];
    hn::StoreInterleaved2(z.re, z.im, d, interleaved);
    StoreArray(d, interleaved, to, stream);
  }
};

template <class T>
struct Access<Triple<T>> {
  using Lane = T;

  template <class D>
  static HWY_INLINE Several<hn::Vec<D>, 3> Load(D d, const std::byte* from) {
    Several<hn::Vec<D>, 3> v{{hn::Zero(d), hn::Zero(d), hn::Zero(d)}};
    hn::LoadInterleaved3(d, reinterpret_cast<const T*>(from), v.at[0], v.at[1], v.at[2]);
    return v;
  }
  template <class D>
  static HWY_INLINE void Store(D d, Several<hn::Vec<D>, 3> v, std::byte* to, bool stream) {
    T interleaved[3 * hn::MaxLanes(D())];
    hn::StoreInterleaved3(v.at[0], v.at[1], v.at[2], d, interleaved);
    StoreArray(d, interleaved, to, stream);
  }
};

template <class E, int kCount>
struct Access<Adjacent<E, kCount>> {
  using Lane = typename Access<E>::Lane;

  template <class D>
  static HWY_INLINE Several<hn::Vec<D>, kCount> Load(D d, const std::byte* from) {
    return LoadEach(d, from, std::make_index_sequence<kCount>());
  }
  template <class D, size_t... kIndex>
  static HWY_INLINE Several<hn::Vec<D>, kCount> LoadEach(D d, const std::byte* from,
                                                         std::index_sequence<kIndex...> /*all*/) {
    return {{Access<E>::Load(d, from + kIndex * hn::Lanes(d) * sizeof(E))...}};
  }
  template <class D>
  static HWY_INLINE void Store(D d, Several<hn::Vec<D>, kCount> v, std::byte* to, bool stream) {
    for (int i = 0; i < kCount; ++i) {
      Access<E>::Store(d, v.at[i], to + i * hn::Lanes(d) * sizeof(E), stream);
    }
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
