// The real parts are the even elements, which GatherMask keeps. Nothing does arithmetic on them.
#include "ops/real/op_kernel/real.h"

#include "opkit/tiles.h"

namespace foothill::ops {
namespace {

using namespace opkit;
using AscendC::HardEvent;

constexpr uint8_t kEvenElements = 1;

/// A tile goes out of the buffer that it came into: as it is, or packed in place if it has 2 parts.
template <class T, int kParts>
class InOneBuffer {
 public:
  __aicore__ inline InOneBuffer(GM_ADDR input, GM_ADDR output, const Split& split)
      : input_(GlobalAt<T>(input, kParts * split.total)),
        output_(GlobalAt<T>(output, split.total)) {
    pipe_.InitBuffer(queue_, kBuffers, kParts * split.tile * sizeof(T));
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    const LocalTensor<T> loaded = queue_.template AllocTensor<T>();
    Load(loaded, input_[kParts * tile.offset], kParts * tile.count);
    if (kParts > 1) AscendC::SetFlag<HardEvent::MTE2_V>(EventOf(tile));
    queue_.EnQue(loaded);
  }

  /// The queue orders only the two copies, so the vector pipe needs flags of its own.
  __aicore__ inline void Compute(const Tile& tile) {
    local_ = queue_.template DeQue<T>();
    if (kParts == 1) return;
    const int64_t repeats = kParts * tile.count * sizeof(T) / AscendC::ONE_REPEAT_BYTE_SIZE;
    uint64_t kept = 0;
    AscendC::WaitFlag<HardEvent::MTE2_V>(EventOf(tile));
    AscendC::GatherMask(local_, local_, kEvenElements, false, 0, {1, repeats, 8, 0}, kept);
    AscendC::SetFlag<HardEvent::V_MTE3>(EventOf(tile));
    AscendC::WaitFlag<HardEvent::V_MTE3>(EventOf(tile));
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    Store(output_[tile.offset], local_, tile.count);
    queue_.FreeTensor(local_);
  }

 private:
  __aicore__ static inline event_t EventOf(const Tile& tile) {
    return tile.index % 2 == 0 ? EVENT_ID0 : EVENT_ID1;
  }

  GlobalTensor<T> input_;
  GlobalTensor<T> output_;
  TPipe pipe_;
  AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, kBuffers> queue_;
  LocalTensor<T> local_;
};

/// For any length: GatherMask counts elements, and packs into a queue of its own.
template <class T>
class InTwoBuffers {
 public:
  __aicore__ inline InTwoBuffers(GM_ADDR input, GM_ADDR output, const Split& split)
      : input_(GlobalAt<T>(input, 2 * split.total)), output_(GlobalAt<T>(output, split.total)) {
    pipe_.InitBuffer(pairs_, kBuffers, 2 * split.tile * sizeof(T));
    pipe_.InitBuffer(results_, kBuffers, split.tile * sizeof(T));
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    const LocalTensor<T> loaded = pairs_.AllocTensor<T>();
    Load(loaded, input_[2 * tile.offset], 2 * tile.count);
    pairs_.EnQue(loaded);
  }

  __aicore__ inline void Compute(const Tile& tile) {
    const LocalTensor<T> pairs = pairs_.DeQue<T>();
    const LocalTensor<T> result = results_.AllocTensor<T>();
    uint64_t kept = 0;
    AscendC::GatherMask(result, pairs, kEvenElements, true, 2 * tile.count, {1, 1, 8, 0}, kept);
    pairs_.FreeTensor(pairs);
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    StoreFrom(results_, output_[tile.offset], tile.count);
  }

 private:
  GlobalTensor<T> input_;
  GlobalTensor<T> output_;
  TPipe pipe_;
  InQueue pairs_;
  OutQueue results_;
};

template <class T>
__aicore__ inline void OfComplex(GM_ADDR input, GM_ADDR output, const RealTiling& tiling) {
  if (tiling.in_place)
    return ForEachTile(tiling.split, InOneBuffer<T, 2>(input, output, tiling.split));
  ForEachTile(tiling.split, InTwoBuffers<T>(input, output, tiling.split));
}

}  // namespace

__global__ __aicore__ void RealKernel(GM_ADDR input, GM_ADDR output, GM_ADDR /*workspace*/,
                                      GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(RealTiling);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(kOfComplex32)) OfComplex<half>(input, output, data);
  if (TILING_KEY_IS(kOfComplex64)) OfComplex<float>(input, output, data);
  if (TILING_KEY_IS(kOfHalf))
    ForEachTile(data.split, InOneBuffer<half, 1>(input, output, data.split));
  if (TILING_KEY_IS(kOfFloat))
    ForEachTile(data.split, InOneBuffer<float, 1>(input, output, data.split));
}

}  // namespace foothill::ops
