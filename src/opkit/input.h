#pragma once

#include "opkit/tiles.h"

namespace foothill::opkit {

/// Finds where the output's elements from `first` on lie in a resident input, in bytes. `spare` has
/// kFetchTemporaries tiles of `capacity` floats, and the result is the last.
///
/// Float holds integers only below 2^24, so the scalar unit takes `first` apart, and each lane adds
/// its own small number to those digits and carries. A digit has 1/2 added: that keeps its product
/// with a rounded reciprocal clear of whole numbers, so the floor needs no correction by 1.
__aicore__ inline LocalTensor<uint32_t> Unravel(const InputLayout& layout, int64_t element_bytes,
                                                int64_t first, int64_t count,
                                                const LocalTensor<float>& spare, int64_t capacity) {
  const LocalTensor<float> digit = spare;
  const LocalTensor<float> carry = spare[capacity];
  const LocalTensor<float> offset = spare[2 * capacity];
  int64_t halves = 0;  // What those additions put into the offset.
  for (int64_t axis = 0; axis < layout.rank; ++axis)
    halves += layout.axes[axis].stride * element_bytes / 2;
  AscendC::Duplicate(offset, static_cast<float>(-halves), count);
  if (layout.rank > 0) AscendC::CreateVecIndex(carry, 0.0F, count);
  for (int64_t axis = 0; axis < layout.rank; ++axis) {
    auto [size, stride] = layout.axes[axis];
    int64_t start = first % size;
    first /= size;
    if (stride == 0 && size > count) {  // It may be huge, but only the distance to its end matters.
      start = count - min(size - start, count);
      size = count;
    }
    AscendC::Adds(digit, carry, static_cast<float>(start) + 0.5F, count);
    AscendC::Muls(carry, digit, 1 / static_cast<float>(size), count);
    AscendC::Cast(carry, carry, AscendC::RoundMode::CAST_FLOOR, count);
    if (stride == 0) continue;
    AscendC::Axpy(digit, carry, static_cast<float>(-size), count);
    AscendC::Axpy(offset, digit, static_cast<float>(stride * element_bytes), count);
  }
  AscendC::Cast(offset.ReinterpretCast<int32_t>(), offset, AscendC::RoundMode::CAST_RINT, count);
  return offset.ReinterpretCast<uint32_t>();
}

/// An input in the order of the output: loaded tile by tile, or once and then gathered. Either way
/// it takes one InitBuffer.
template <class T>
class Input {
 public:
  __aicore__ inline void Init(TPipe& pipe, GM_ADDR address, const InputLayout& layout,
                              int64_t total, int64_t capacity) {
    layout_ = &layout;
    capacity_ = capacity;
    global_ = GlobalAt<T>(address, resident() ? layout.resident : total);
    if (!resident()) {
      pipe.InitBuffer(queue_, kBuffers, capacity * sizeof(T));
      return;
    }
    pipe.InitBuffer(queue_, 1, layout.resident * sizeof(T));
    Enqueue(0, layout.resident);
    local_ = queue_.template DeQue<T>();
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    if (!resident()) Enqueue(tile.offset, tile.count);
  }

  /// The tile's elements, until Release. A resident input is gathered into `room`, which may be
  /// the start of `spare`; that is as for Unravel.
  __aicore__ inline LocalTensor<T> Fetch(const Tile& tile, const LocalTensor<T>& room,
                                         const LocalTensor<float>& spare) {
    if (!resident()) return local_ = queue_.template DeQue<T>();
    if constexpr (sizeof(T) > 1) {
      const auto offsets = Unravel(*layout_, sizeof(T), tile.offset, tile.count, spare, capacity_);
      AscendC::Gather(room, local_, offsets, 0, tile.count);
    }
    return room;
  }

  __aicore__ inline void Release() {
    if (!resident()) queue_.FreeTensor(local_);
  }

 private:
  __aicore__ inline bool resident() const { return layout_->resident > 0; }

  __aicore__ inline void Enqueue(int64_t offset, int64_t count) {
    const LocalTensor<T> loaded = queue_.template AllocTensor<T>();
    Load(loaded, global_[offset], count);
    queue_.EnQue(loaded);
  }

  const InputLayout* layout_ = nullptr;
  int64_t capacity_ = 0;
  GlobalTensor<T> global_;
  InQueue queue_;
  LocalTensor<T> local_;
};

}  // namespace foothill::opkit
