// The loop of every built-in kernel, and its copies.
#pragma once

#include "kernel_operator.h"
#include "opkit/tiling_data.h"

namespace foothill::opkit {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;
using AscendC::TPipe;
using AscendC::TPosition;

/// Two buffers, so that one tile moves while another is computed.
inline constexpr int kBuffers = 2;
using InQueue = AscendC::TQue<TPosition::VECIN, kBuffers>;
using OutQueue = AscendC::TQue<TPosition::VECOUT, kBuffers>;
using Scratch = AscendC::TBuf<TPosition::VECCALC>;

struct Tile {
  int64_t index;  // On this core.
  int64_t offset;
  int64_t count;
};

/// Takes this core's tiles through the kernel's CopyIn, Compute and CopyOut. Each load is issued
/// before the previous tile's compute.
template <class Kernel>
__aicore__ inline void ForEachTile(const Split& split, Kernel&& kernel) {
  const int64_t core = AscendC::GetBlockIdx();
  const Split::Share& share = core < split.big_cores ? split.big : split.small;
  const int64_t big_before = min(core, split.big_cores);
  const int64_t start =
      big_before * split.big.elements + (core - big_before) * split.small.elements;
  const auto tile = [&](int64_t index) -> Tile {
    const int64_t offset = start + index * split.tile;
    return {index, offset,
            min(index + 1 < share.loops ? split.tile : share.last_tile, split.total - offset)};
  };
  if (share.loops > 0) kernel.CopyIn(tile(0));
  for (int64_t index = 0; index < share.loops; ++index) {
    if (index + 1 < share.loops) kernel.CopyIn(tile(index + 1));
    kernel.Compute(tile(index));
    kernel.CopyOut(tile(index));
  }
}

template <class T>
__aicore__ inline GlobalTensor<T> GlobalAt(GM_ADDR address, int64_t count) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address), count);
  return tensor;
}

/// Exactly `count` elements, so never past a tensor's end.
template <class T>
__aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t count) {
  if (count * sizeof(T) % kBlockBytes == 0) return AscendC::DataCopy(dst, src, count);
  AscendC::DataCopyPad(dst, src, {1, count * sizeof(T), 0, 0, 0}, {});
}

template <class T>
__aicore__ inline void Store(const GlobalTensor<T>& dst, const LocalTensor<T>& src, int64_t count) {
  if (count * sizeof(T) % kBlockBytes == 0) return AscendC::DataCopy(dst, src, count);
  AscendC::DataCopyPad(dst, src, {1, count * sizeof(T), 0, 0, 0});
}

/// The whole of a CopyOut.
template <class T>
__aicore__ inline void StoreFrom(OutQueue& queue, const GlobalTensor<T>& dst, int64_t count) {
  const LocalTensor<T> result = queue.DeQue<T>();
  Store(dst, result, count);
  queue.FreeTensor(result);
}

}  // namespace foothill::opkit
