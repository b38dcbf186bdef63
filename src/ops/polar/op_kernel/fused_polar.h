// The vector unit has no complex type. Cosines fill the first half of a packed buffer and sines the
// second, both are scaled, and one Gather interleaves them into the output's 2N floats.
#pragma once

#include "opkit/input.h"
#include "opkit/interleaving.h"
#include "ops/polar/op_kernel/polar.h"

namespace foothill::ops::fused_polar {

using namespace opkit;

/// With kSharedAngles, the cosines and sines are computed once and stay in the scratch buffer.
template <bool kSharedAngles>
class FusedPolar {
 public:
  __aicore__ inline FusedPolar(GM_ADDR input, GM_ADDR angle, GM_ADDR out, const PolarTiling& tiling)
      : tiling_(tiling),
        tile_(tiling.split.tile),
        out_(GlobalAt<float>(out, 2 * tiling.split.total)) {
    length_.Init(pipe_, input, tiling.length, tiling.split.total, tile_);
    angle_.Init(pipe_, angle, tiling.angle, tiling.split.total, tile_);
    pipe_.InitBuffer(results_, kBuffers, 2 * tile_ * sizeof(float));
    pipe_.InitBuffer(packed_, 2 * tile_ * sizeof(float));
    pipe_.InitBuffer(table_, 2 * tile_ * sizeof(uint32_t));
    pipe_.InitBuffer(scratch_,
                     max(tiling.routine_scratch, kFetchTemporaries * tile_ * sizeof(float)));
    BuildInterleaving(table_.Get<uint32_t>(), packed_.Get<int32_t>(), 2, tile_, sizeof(float),
                      2 * tile_);
    if (kSharedAngles) ShareAngles();
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    length_.CopyIn(tile);
    angle_.CopyIn(tile);
  }

  __aicore__ inline void Compute(const Tile& tile) {
    // Until the last step, the result's buffer is room for gathered operands.
    const LocalTensor<float> result = results_.AllocTensor<float>();
    const LocalTensor<float> packed = packed_.Get<float>();
    const LocalTensor<float> scratch = scratch_.Get<float>();
    if (!kSharedAngles) {
      Directions(angle_.Fetch(tile, result, scratch), tile.count);
      angle_.Release();
    }
    const LocalTensor<float> directions = kSharedAngles ? scratch : packed;
    const LocalTensor<float> length = length_.Fetch(tile, result, scratch);
    AscendC::Mul(packed, directions, length, tile.count);
    AscendC::Mul(packed[tile_], directions[tile_], length, tile.count);
    length_.Release();
    AscendC::Gather(result, packed, table_.Get<uint32_t>(), 0, 2 * tile.count);
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    StoreFrom(results_, out_[2 * tile.offset], 2 * tile.count);
  }

 private:
  __aicore__ inline void Directions(const LocalTensor<float>& angle, int64_t count) {
    const LocalTensor<uint8_t> scratch = scratch_.Get<uint8_t>(tiling_.routine_scratch);
    AscendC::Cos(packed_.Get<float>(), angle, scratch, count);
    AscendC::Sin(packed_.Get<float>()[tile_], angle, scratch, count);
  }

  __aicore__ inline void ShareAngles() {
    const LocalTensor<float> room = results_.AllocTensor<float>();
    Directions(angle_.Fetch({0, 0, tile_}, room, scratch_.Get<float>()), tile_);
    results_.FreeTensor(room);
    AscendC::Muls(scratch_.Get<float>(), packed_.Get<float>(), 1, 2 * tile_);
  }

  const PolarTiling& tiling_;
  int64_t tile_;
  GlobalTensor<float> out_;
  TPipe pipe_;
  Input<float> length_;
  Input<float> angle_;
  OutQueue results_;
  Scratch packed_;
  Scratch table_;
  Scratch scratch_;
};

/// The body of an entry. examples/polar has one too.
__aicore__ inline void Run(GM_ADDR input, GM_ADDR angle, GM_ADDR out, const PolarTiling& tiling) {
  if (TILING_KEY_IS(kInnerBroadcast)) {
    ForEachTile(tiling.split, FusedPolar<true>(input, angle, out, tiling));
  } else {
    ForEachTile(tiling.split, FusedPolar<false>(input, angle, out, tiling));
  }
}

}  // namespace foothill::ops::fused_polar
