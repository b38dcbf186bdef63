// The Ascend 950's threads (SIMT). Most names have an Ascend C spelling and a CUDA one.
#pragma once

#include "entry.h"
#include "scalars.h"

struct dim3 {
  constexpr dim3(foothill::model::Integer first = 1, foothill::model::Integer second = 1,
                 foothill::model::Integer third = 1)
      : x(static_cast<uint32_t>(first)),
        y(static_cast<uint32_t>(second)),
        z(static_cast<uint32_t>(third)) {}

  uint32_t x, y, z;
};

inline thread_local dim3 threadIdx, blockDim, blockIdx, gridDim;
inline constexpr int32_t warpSize = 32;

// The model has no caches for these to steer.
enum class LD_L2CacheType : uint8_t { L2_CACHE_HINT_NORMAL_FV, L2_CACHE_HINT_NOTALLOC_CLEAN };
enum class ST_L2CacheType : uint8_t { L2_CACHE_HINT_NORMAL_FV };
enum class L1CacheType : uint8_t { NON_CACHEABLE, CACHEABLE };

namespace foothill::model {

/// A thread function with its arguments.
struct ThreadCall {
  dim3 threads;
  dim3* index;  // The kernel's threadIdx, which follows the thread that runs.
  void (*run)(const void* context);
  const void* context;
  const volatile void* const* pointers;  // One for each argument; null if it is no pointer.
  int count;
};

FOOTHILL_MODEL_API void RunThreads(const ThreadCall& call, Site site);

/// What foothill-cc puts first in a function that has a LAUNCH_BOUND.
FOOTHILL_MODEL_API void CheckLaunchBound(int64_t most, FOOTHILL_SITE);

FOOTHILL_MODEL_API void JoinThreads(const char* name, Site site);
FOOTHILL_MODEL_API void FenceThread(const char* name, Site site);

/// What a thread asks of the others in its warp. Values travel as bits.
struct WarpCall {
  enum class Kind : uint8_t { kLane, kUp, kDown, kXor, kSum, kMax, kMin };

  const char* name;
  Kind kind;
  Immediate value;
  int64_t operand = 0;
  int64_t width = warpSize;
};

FOOTHILL_MODEL_API uint64_t AskWarp(const WarpCall& call, Site site);

enum class ThreadUse : uint8_t { kLoad, kStore, kExchange, kAccumulate };

/// Whether the thread may make the access. Other threads may run first.
FOOTHILL_MODEL_API bool AdmitAccess(const char* name, const volatile void* pointer, int size,
                                    ThreadUse use, Site site);

/// What foothill-cc makes a source with threads call before each plain load and store. `size`
/// counts only if `kSize` is 0. The tool knows these two by their mangled names.
template <int kSize, bool kWrites>
FOOTHILL_MODEL_API void SeeAccess(const void* pointer, size_t size);
FOOTHILL_MODEL_API void SeeNothing();

/// For a function that has told the model of its access already.
#define FOOTHILL_ADMITTED __attribute__((no_sanitize("kernel-address")))

/// A call whose arguments are a pack has nowhere else to take its line.
struct Threads {
  Threads(dim3 given, FOOTHILL_SITE) : sizes(given), where(site) {}

  dim3 sizes;
  Site where;
};

template <class T>
const volatile void* PointerIn(const T& argument) {
  if constexpr (std::is_convertible_v<T, const volatile void*>) return argument;
  return nullptr;
}

/// A device's GetPhyAddr gives an integer, so a thread function may take one.
template <class T>
struct PointerOrInteger {
  operator T() const { return value; }
  operator uint64_t() const { return reinterpret_cast<uintptr_t>(value); }

  T value;
};

template <auto kFunction, class... Arguments>
void CallOnThread(Arguments... arguments) {
  if constexpr (std::is_invocable_v<decltype(kFunction), Arguments&...>) {
    kFunction(arguments...);
  } else {
    kFunction(
        std::conditional_t<std::is_pointer_v<Arguments>, PointerOrInteger<Arguments>, Arguments>{
            arguments}...);
  }
}

template <auto kFunction, class... Arguments>
void CallThreads(const Threads& threads, const Arguments&... arguments) {
  const auto body = [&] { CallOnThread<kFunction>(arguments...); };
  const auto run = [](const void* bound) { (*static_cast<decltype(&body)>(bound))(); };
  const volatile void* const pointers[] = {PointerIn(arguments)..., nullptr};
  blockDim = threads.sizes;
  blockIdx = {AscendC::GetBlockIdx(), 0, 0};
  gridDim = {AscendC::GetBlockNum()};
  RunThreads({threads.sizes, &threadIdx, run, &body, pointers, sizeof...(arguments)},
             threads.where);
}

template <class T>
T FromWarp(const char* name, WarpCall::Kind kind, T value, int64_t operand, int64_t width,
           Site site) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a warp passes at most 8 bytes at a time");
  const uint64_t bits = AskWarp({name, kind, Immediate::Of(value), operand, width}, site);
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class T>
FOOTHILL_ADMITTED T LoadAsThread(const char* name, const volatile T* pointer, Site site) {
  T value{};
  if (AdmitAccess(name, pointer, sizeof value, ThreadUse::kLoad, site)) {
    __builtin_memcpy(static_cast<void*>(&value), const_cast<const T*>(pointer), sizeof value);
  }
  return value;
}

template <class T>
FOOTHILL_ADMITTED void StoreAsThread(const char* name, volatile T* pointer, const T& value,
                                     Site site) {
  if (AdmitAccess(name, pointer, sizeof value, ThreadUse::kStore, site)) {
    __builtin_memcpy(static_cast<void*>(const_cast<T*>(pointer)), &value, sizeof value);
  }
}

/// Puts `change(old)` in the place of `old`, which it gives. Blocks take turns, but launches from
/// several of the host's threads do not.
template <class T, class Change>
FOOTHILL_ADMITTED T UpdateAsThread(const char* name, volatile T* pointer, ThreadUse use,
                                   Change change, Site site) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t,
                                  std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>>;
  static_assert(sizeof(T) == sizeof(Bits), "an atomic takes elements of 2, 4 or 8 bytes");
  if (!AdmitAccess(name, pointer, sizeof(T), use, site)) return {};
  auto* place = reinterpret_cast<volatile Bits*>(pointer);
  Bits old = __atomic_load_n(place, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(
      place, &old, __builtin_bit_cast(Bits, static_cast<T>(change(__builtin_bit_cast(T, old)))),
      false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
  }
  return __builtin_bit_cast(T, old);
}

/// Signed integers wrap.
template <class T>
T WrappingSum(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<T>(uint64_t(a) + uint64_t(b));
  else
    return a + b;
}

constexpr uint32_t AlongAxis(dim3 sizes, int axis) {
  return axis == 0 ? sizes.x : axis == 1 ? sizes.y : sizes.z;
}

}  // namespace foothill::model

#define FOOTHILL_THREAD_CALL(name)                                             \
  template <auto kFunction, class... Arguments>                                \
  void name(const foothill::model::Threads& threads, Arguments... arguments) { \
    foothill::model::CallThreads<kFunction>(threads, arguments...);            \
  }

#define FOOTHILL_ATOMIC(name, use, result)                                          \
  template <class T>                                                                \
  T name(volatile T* pointer, foothill::model::Converted<T> value, FOOTHILL_SITE) { \
    return foothill::model::UpdateAsThread(                                         \
        #name, pointer, foothill::model::ThreadUse::use,                            \
        [&]([[maybe_unused]] T old) { return result; }, site);                      \
  }

#define FOOTHILL_ATOMICS(add, least, most, exchange, compare_exchange)                           \
  FOOTHILL_ATOMIC(add, kAccumulate, foothill::model::WrappingSum(old, value))                    \
  FOOTHILL_ATOMIC(least, kAccumulate, value < old ? value : old)                                 \
  FOOTHILL_ATOMIC(most, kAccumulate, old < value ? value : old)                                  \
  FOOTHILL_ATOMIC(exchange, kExchange, value)                                                    \
  template <class T>                                                                             \
  T compare_exchange(volatile T* pointer, foothill::model::Converted<T> expected,                \
                     foothill::model::Converted<T> value, FOOTHILL_SITE) {                       \
    return foothill::model::UpdateAsThread(                                                      \
        #compare_exchange, pointer, foothill::model::ThreadUse::kExchange,                       \
        [&](T old) { return __builtin_memcmp(&old, &expected, sizeof old) == 0 ? value : old; }, \
        site);                                                                                   \
  }

#define FOOTHILL_SHUFFLE(name, kind)                                                               \
  template <class T>                                                                               \
  T name(T value, int64_t operand, int64_t width = warpSize, FOOTHILL_SITE) {                      \
    return foothill::model::FromWarp(#name, foothill::model::WarpCall::Kind::kind, value, operand, \
                                     width, site);                                                 \
  }

#define FOOTHILL_SHUFFLES(lane, up, down, butterfly) \
  FOOTHILL_SHUFFLE(lane, kLane)                      \
  FOOTHILL_SHUFFLE(up, kUp)                          \
  FOOTHILL_SHUFFLE(down, kDown)                      \
  FOOTHILL_SHUFFLE(butterfly, kXor)

#define FOOTHILL_WARP_REDUCTION(name, kind)                                                  \
  template <class T>                                                                         \
  T name(T value, FOOTHILL_SITE) {                                                           \
    return foothill::model::FromWarp(#name, foothill::model::WarpCall::Kind::kind, value, 0, \
                                     warpSize, site);                                        \
  }

#define FOOTHILL_STORE(name)                                                                  \
  template <ST_L2CacheType = ST_L2CacheType{}, L1CacheType = L1CacheType{}, class T>          \
  void name(volatile T* pointer, const foothill::model::Converted<T>& value, FOOTHILL_SITE) { \
    foothill::model::StoreAsThread(#name, pointer, value, site);                              \
  }

FOOTHILL_THREAD_CALL(asc_vf_call)
FOOTHILL_ATOMICS(atomicAdd, atomicMin, atomicMax, atomicExch, atomicCAS)
FOOTHILL_ATOMICS(asc_atomic_add, asc_atomic_min, asc_atomic_max, asc_atomic_exch, asc_atomic_cas)
FOOTHILL_SHUFFLES(__shfl, __shfl_up, __shfl_down, __shfl_xor)
FOOTHILL_SHUFFLES(asc_shfl, asc_shfl_up, asc_shfl_down, asc_shfl_xor)
FOOTHILL_STORE(__stg)
FOOTHILL_STORE(asc_stwt)

template <LD_L2CacheType = LD_L2CacheType{}, L1CacheType = L1CacheType{}, class T>
T __ldg(const volatile T* pointer, FOOTHILL_SITE) {
  return foothill::model::LoadAsThread("__ldg", pointer, site);
}

inline void asc_syncthreads(FOOTHILL_SITE) {
  foothill::model::JoinThreads("asc_syncthreads", site);
}
inline void __syncthreads(FOOTHILL_SITE) { foothill::model::JoinThreads("__syncthreads", site); }
inline void __threadfence(FOOTHILL_SITE) { foothill::model::FenceThread("__threadfence", site); }

namespace AscendC::Simt {

using Dim3 = ::dim3;
using AscendC::GetBlockIdx;
using AscendC::GetBlockNum;

FOOTHILL_THREAD_CALL(VF_CALL)
FOOTHILL_ATOMICS(AtomicAdd, AtomicMin, AtomicMax, AtomicExch, AtomicCas)
FOOTHILL_SHUFFLES(WarpShflSync, WarpShflUpSync, WarpShflDownSync, WarpShflXorSync)
FOOTHILL_WARP_REDUCTION(WarpReduceAddSync, kSum)
FOOTHILL_WARP_REDUCTION(WarpReduceMaxSync, kMax)
FOOTHILL_WARP_REDUCTION(WarpReduceMinSync, kMin)

template <int kAxis = 0>
uint32_t GetThreadIdx() {
  return foothill::model::AlongAxis(threadIdx, kAxis);
}

template <int kAxis = 0>
uint32_t GetThreadNum() {
  return foothill::model::AlongAxis(blockDim, kAxis);
}

constexpr int32_t GetWarpSize() { return warpSize; }
inline void ThreadBarrier(FOOTHILL_SITE) { foothill::model::JoinThreads("ThreadBarrier", site); }
inline void ThreadFence(FOOTHILL_SITE) { foothill::model::FenceThread("ThreadFence", site); }

}  // namespace AscendC::Simt

#undef FOOTHILL_ADMITTED
#undef FOOTHILL_THREAD_CALL
#undef FOOTHILL_ATOMIC
#undef FOOTHILL_ATOMICS
#undef FOOTHILL_SHUFFLE
#undef FOOTHILL_SHUFFLES
#undef FOOTHILL_WARP_REDUCTION
#undef FOOTHILL_STORE
