// A tile is computed as three planes, one for each component. Rows come in as planes; triples are
// taken apart by Gather, and put together again by another.
#include "ops/cross/op_kernel/cross.h"

#include "opkit/interleaving.h"
#include "opkit/widening.h"

namespace foothill::ops {
namespace {

using namespace opkit;

template <class T>
class CrossProduct {
 public:
  __aicore__ inline CrossProduct(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, const CrossTiling& tiling)
      : tiling_(tiling), plane_(tiling.plane) {
    const int64_t total = 3 * tiling.outer * tiling.inner;
    inputs_[0] = GlobalAt<T>(x1, total);
    inputs_[1] = GlobalAt<T>(x2, total);
    out_ = GlobalAt<T>(y, total);
    for (InQueue& queue : operands_) pipe_.InitBuffer(queue, kBuffers, 3 * plane_ * sizeof(T));
    pipe_.InitBuffer(results_, kBuffers, 3 * plane_ * sizeof(T));
    pipe_.InitBuffer(work_, kCrossWorkBuffers * 3 * plane_ * sizeof(float));
    if (!triples()) return;
    BuildInterleaving(Work<uint32_t>(kToTriples), Work<int32_t>(kSpare), 3, plane_, sizeof(W),
                      3 * plane_);
    AscendC::ArithProgression(Work<int32_t>(kToPlane), 0, 3 * sizeof(W), plane_);
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    for (int i = 0; i < 2; ++i) {
      const LocalTensor<T> loaded = operands_[i].template AllocTensor<T>();
      if (triples()) {
        Load(loaded, inputs_[i][3 * tile.offset], 3 * tile.count);
      } else {
        const Rows rows = RowsOf(tile);
        const AscendC::DataCopyPadExtParams<T> zeros = {true, 0, rows.pitch - rows.length, 0};
        for (int c = 0; c < 3; ++c) {
          AscendC::DataCopyPad(loaded[c * plane_], inputs_[i][rows.first + c * tiling_.inner],
                               {tile.count, rows.length * sizeof(T), rows.gap_bytes, 0, 0}, zeros);
        }
      }
      operands_[i].EnQue(loaded);
    }
  }

  __aicore__ inline void Compute(const Tile& tile) {
    const int64_t count = triples() ? tile.count : tile.count * RowsOf(tile).pitch;
    const int64_t span = triples() ? 3 * count : 2 * plane_ + count;
    LocalTensor<T> loaded[2];
    LocalTensor<W> planes[2];
    for (int i = 0; i < 2; ++i) {
      loaded[i] = operands_[i].template DeQue<T>();
      planes[i] = Widen(loaded[i], Work<W>(triples() ? kSpare : i), Work<half>(kOtherSpare), span);
      if (triples()) planes[i] = Separate(planes[i], Work<W>(i), count);
    }
    const LocalTensor<T> result = results_.template AllocTensor<T>();
    const LocalTensor<W> wide = WideResult(result, Work<W>(kResult));
    const LocalTensor<W> product = triples() ? Work<W>(kOtherSpare) : wide;
    for (int c = 0; c < 3; ++c) Component(product, planes[0], planes[1], c, count);
    for (int i = 0; i < 2; ++i) operands_[i].FreeTensor(loaded[i]);
    if (triples()) AscendC::Gather(wide, product, Work<uint32_t>(kToTriples), 0, span);
    Narrow(result, wide, span);
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    if (triples()) return StoreFrom(results_, out_[3 * tile.offset], 3 * tile.count);
    const Rows rows = RowsOf(tile);
    const LocalTensor<T> result = results_.template DeQue<T>();
    for (int c = 0; c < 3; ++c) {
      AscendC::DataCopyPad(out_[rows.first + c * tiling_.inner], result[c * plane_],
                           {tile.count, rows.length * sizeof(T), 0, rows.gap_bytes, 0});
    }
    results_.FreeTensor(result);
  }

 private:
  using W = Wide<T>;
  enum WorkBuffer { kResult = 2, kSpare, kOtherSpare, kToTriples, kToPlane };

  /// A tile's first components: one piece of a long row, or several short rows.
  struct Rows {
    int64_t first;
    int64_t length;
    int64_t pitch;      // In UB.
    int64_t gap_bytes;  // In global memory.
  };

  __aicore__ inline bool triples() const { return tiling_.inner == 1; }

  __aicore__ inline Rows RowsOf(const Tile& tile) const {
    const int64_t start = tile.offset % tiling_.pieces * tiling_.piece;
    const int64_t length = min(tiling_.piece, tiling_.inner - start);
    return {tile.offset / tiling_.pieces * 3 * tiling_.inner + start, length,
            RoundUp(length, kBlockBytes / sizeof(T)),
            tile.count > 1 ? 2 * tiling_.inner * int64_t{sizeof(T)} : 0};
  }

  template <class U>
  __aicore__ inline LocalTensor<U> Work(int index) const {
    return work_.template Get<float>()[index * 3 * plane_].template ReinterpretCast<U>();
  }

  __aicore__ inline LocalTensor<W> Separate(const LocalTensor<W>& vectors,
                                            const LocalTensor<W>& planes, int64_t count) {
    for (int c = 0; c < 3; ++c) {
      AscendC::Gather(planes[c * plane_], vectors, Work<uint32_t>(kToPlane), c * sizeof(W), count);
    }
    return planes;
  }

  __aicore__ inline void Component(const LocalTensor<W>& out, const LocalTensor<W>& a,
                                   const LocalTensor<W>& b, int c, int64_t count) {
    const int64_t next = (c + 1) % 3 * plane_;
    const int64_t last = (c + 2) % 3 * plane_;
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Mul(out[c * plane_], a[next], b[last], count);
    AscendC::Mul(Work<W>(kSpare), a[last], b[next], count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Sub(out[c * plane_], out[c * plane_], Work<W>(kSpare), count);
  }

  const CrossTiling& tiling_;
  int64_t plane_;
  GlobalTensor<T> inputs_[2];
  GlobalTensor<T> out_;
  TPipe pipe_;
  InQueue operands_[2];
  OutQueue results_;
  Scratch work_;
};

}  // namespace

__global__ __aicore__ void CrossKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR /*workspace*/,
                                       GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(CrossTiling);
  GET_TILING_DATA(data, tiling);
  WithNumberType(
      [&](auto type) { ForEachTile(data.split, CrossProduct<decltype(type)>(x1, x2, y, data)); });
}

}  // namespace foothill::ops
