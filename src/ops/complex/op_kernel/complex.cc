// The two parts are loaded side by side, and one Gather interleaves them.
#include "ops/complex/op_kernel/complex.h"

#include "opkit/interleaving.h"
#include "opkit/tiles.h"

namespace foothill::ops {
namespace {

using namespace opkit;

template <class T>
class Interleaver {
 public:
  __aicore__ inline Interleaver(GM_ADDR real, GM_ADDR imag, GM_ADDR out, const Split& split)
      : real_(GlobalAt<T>(real, split.total)),
        imag_(GlobalAt<T>(imag, split.total)),
        out_(GlobalAt<T>(out, 2 * split.total)),
        tile_(split.tile) {
    pipe_.InitBuffer(parts_, kBuffers, 2 * tile_ * sizeof(T));
    pipe_.InitBuffer(results_, kBuffers, 2 * tile_ * sizeof(T));
    pipe_.InitBuffer(table_, 4 * tile_ * sizeof(uint32_t));
    BuildInterleaving(table_.Get<uint32_t>(), table_.Get<int32_t>()[2 * tile_], 2, tile_, sizeof(T),
                      2 * tile_);
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    const LocalTensor<T> parts = parts_.AllocTensor<T>();
    Load(parts, real_[tile.offset], tile.count);
    Load(parts[tile_], imag_[tile.offset], tile.count);
    parts_.EnQue(parts);
  }

  __aicore__ inline void Compute(const Tile& tile) {
    const LocalTensor<T> parts = parts_.DeQue<T>();
    const LocalTensor<T> result = results_.AllocTensor<T>();
    AscendC::Gather(result, parts, table_.Get<uint32_t>(), 0, 2 * tile.count);
    parts_.FreeTensor(parts);
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    StoreFrom(results_, out_[2 * tile.offset], 2 * tile.count);
  }

 private:
  GlobalTensor<T> real_;
  GlobalTensor<T> imag_;
  GlobalTensor<T> out_;
  int64_t tile_;
  TPipe pipe_;
  InQueue parts_;
  OutQueue results_;
  Scratch table_;  // And as much again to build it in.
};

}  // namespace

__global__ __aicore__ void ComplexKernel(GM_ADDR real, GM_ADDR imag, GM_ADDR out,
                                         GM_ADDR /*workspace*/, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ComplexTiling);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(kFloatKey))
    ForEachTile(data.split, Interleaver<float>(real, imag, out, data.split));
  if (TILING_KEY_IS(kHalfKey))
    ForEachTile(data.split, Interleaver<half>(real, imag, out, data.split));
}

}  // namespace foothill::ops
