#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

namespace foothill {

enum class HandleKind : uint8_t {
  kContext = 1,
  kStream,
  kEvent,
  kTensor,
  kScalar,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kTensorList,
  kScalarList,
  kExecutor,
  kExpression,
  kTensorLibrary,
  kTensorLayout,
  kTensorOperation,
  kTensorPreference,
  kTensorPlan,
  kTensorDesc,
  kDataBuffer,
  kPhysicalMemory,
  kGraph,
};

/// Owns the objects behind one kind of opaque pointer. Such a pointer is no address but a kind, a
/// slot and the slot's generation, so a destroyed, mistyped or made-up one is recognised without
/// being followed. The table takes no lock, which keeps it usable in a forked child, and is never
/// destroyed, so that handles outlive static destructors.
///
/// A handle has no room for both a long index and a long generation. So the first 2^kNearBits slots
/// have long generations, and the far ones, which only a program that leaks comes to, long indices.
template <class T, HandleKind kKind, int kNearBits = 24>
class HandleTable {
  struct Slot;

  struct Recycle {
    HandleTable* table;
    void operator()(Slot* slot) const { table->Release(*slot); }
  };

 public:
  /// An object that no handle names. It is destroyed with this, unless published.
  class Owned {
   public:
    explicit operator bool() const { return slot_ != nullptr; }
    T& operator*() const { return *slot_->object; }
    T* operator->() const { return &*slot_->object; }

   private:
    friend HandleTable;
    Owned(Slot* slot, HandleTable* table) : slot_(slot, Recycle{table}) {}
    std::unique_ptr<Slot, Recycle> slot_;
  };

  static constexpr uint32_t kCapacity = UINT32_MAX;

  /// Throws std::bad_alloc, also when kCapacity objects are alive.
  template <class... Args>
  Owned Make(Args&&... args) {
    Owned owned(&Acquire(), this);
    owned.slot_->object.emplace(std::forward<Args>(args)...);
    return owned;
  }

  void* Publish(Owned owned) {
    Slot& slot = *owned.slot_.release();
    const bool is_far = slot.index >= kNearSlots;
    const uintptr_t body = uintptr_t{++slot.generation} << (is_far ? 32 : kNearBits) | slot.index;
    const uintptr_t handle = kKindBits | (is_far ? kFarBit : 0) | (body << 4) % kFarBit;
    slot.handle.store(handle, std::memory_order_release);
    return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
  }

  /// Null unless `handle` is alive.
  T* Find(const void* handle) const {
    Slot* slot = SlotOf(handle);
    const bool alive = slot != nullptr && slot->handle.load(std::memory_order_acquire) ==
                                              reinterpret_cast<uintptr_t>(handle);
    return alive ? &*slot->object : nullptr;
  }

  /// Ends the life of `handle`. Of threads that race, one gets the object and the others nothing.
  Owned Take(const void* handle) {
    Slot* slot = SlotOf(handle);
    auto expected = reinterpret_cast<uintptr_t>(handle);
    const bool won = slot != nullptr && slot->handle.compare_exchange_strong(expected, 0);
    return {won ? slot : nullptr, this};
  }

  /// Holds an object that no handle names.
  using Shelf = std::atomic<Slot*>;

  /// Puts `owned`, which may be empty, on the shelf, and gives what was there.
  Owned Exchange(Shelf& shelf, Owned owned) {
    return {shelf.exchange(owned.slot_.release()), this};
  }
  Owned Take(Shelf& shelf) { return Exchange(shelf, {nullptr, this}); }

  /// How many handles are alive. It looks at every slot.
  int64_t CountLive() const {
    int64_t count = 0;
    const auto used = static_cast<uint32_t>(std::min<uint64_t>(used_, kCapacity));
    for (uint32_t i = 0; i < used; ++i) count += ChunkOf(i) != nullptr && At(i).handle != 0 ? 1 : 0;
    return count;
  }

  /// Whether `handle` came from this table, be it alive or not.
  bool Issued(const void* handle) const { return SlotOf(handle) != nullptr; }

 private:
  // The top four bits are never 0, as an address has them. Kinds past 15 spill into bit 3.
  static constexpr uintptr_t kKindIndex = static_cast<uint8_t>(kKind) - 1;
  static constexpr uintptr_t kKindBits = (kKindIndex % 15 + 1) << 60 | kKindIndex / 15 << 3;
  static constexpr uintptr_t kFarBit = uintptr_t{1} << 59;
  static constexpr uint32_t kNearSlots = 1U << kNearBits;
  static constexpr uint32_t kNearChunkSlots = 256;
  static constexpr uint32_t kFarChunkSlots = 1U << 16;

  struct Slot {
    std::atomic<uintptr_t> handle = 0;
    std::atomic<uint32_t> next_free = 0;  // As in `free_`.
    uint32_t generation = 0;
    uint32_t index = 0;
    std::optional<T> object;
  };

  static constexpr uint32_t ChunkNumber(uint32_t index) {
    return index < kNearSlots ? index / kNearChunkSlots
                              : kNearSlots / kNearChunkSlots + index / kFarChunkSlots;
  }

  static uint32_t ChunkSlots(uint32_t index) {
    return index < kNearSlots ? kNearChunkSlots : kFarChunkSlots;
  }

  Slot* ChunkOf(uint32_t index) const {
    return chunks_[ChunkNumber(index)].load(std::memory_order_acquire);
  }

  Slot& At(uint32_t index) const { return ChunkOf(index)[index & (ChunkSlots(index) - 1)]; }

  Slot* SlotOf(const void* handle) const {
    const auto bits = reinterpret_cast<uintptr_t>(handle);
    if ((bits & 0xf00000000000000f) != kKindBits) return nullptr;
    auto index = static_cast<uint32_t>(bits >> 4);
    if ((bits & kFarBit) == 0) index %= kNearSlots;
    return ChunkOf(index) == nullptr ? nullptr : &At(index);
  }

  static uint64_t WithTop(uint64_t stack, uint32_t top) { return ((stack >> 32) + 1) << 32 | top; }

  Slot& Acquire() {
    uint64_t stack = free_.load(std::memory_order_acquire);
    while (const auto top = static_cast<uint32_t>(stack)) {
      Slot& slot = At(top - 1);
      const uint32_t next = slot.next_free.load(std::memory_order_relaxed);
      if (free_.compare_exchange_weak(stack, WithTop(stack, next))) return slot;
    }
    return Grow();
  }

  Slot& Grow() {
    const uint64_t index = used_.fetch_add(1);
    if (index >= kCapacity) throw std::bad_alloc();
    if (ChunkOf(index) == nullptr) {
      std::unique_ptr<Slot[]> fresh(new Slot[ChunkSlots(index)]);
      Slot* none = nullptr;
      if (chunks_[ChunkNumber(index)].compare_exchange_strong(none, fresh.get())) {
        static_cast<void>(fresh.release());
      }
    }
    Slot& slot = At(index);
    slot.index = index;
    return slot;
  }

  void Release(Slot& slot) {
    slot.object.reset();
    uint64_t stack = free_.load(std::memory_order_relaxed);
    do {
      slot.next_free.store(static_cast<uint32_t>(stack), std::memory_order_relaxed);
    } while (!free_.compare_exchange_weak(stack, WithTop(stack, slot.index + 1)));
  }

  // Low half: the top free slot's index plus 1. High half: a count of changes, so that a thread
  // that was overtaken cannot mistake a rebuilt stack for the one it read.
  std::atomic<uint64_t> free_ = 0;
  std::atomic<uint64_t> used_ = 0;
  std::atomic<Slot*> chunks_[ChunkNumber(kCapacity) + 1] = {};
};

}  // namespace foothill
