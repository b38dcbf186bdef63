#include "ops/polar/op_kernel/polar.h"

#include "opkit/host.h"
#include "tiling/tiling_api.h"

namespace optiling {

using namespace foothill::opkit;
using namespace foothill::ops;

constexpr int64_t kMaxTile = 2048;
constexpr int64_t kLeastPerCore = 2048;
constexpr int64_t kFloatsPerBlock = kBlockBytes / sizeof(float);

/// A published kernel of this design fails silently on a device when it takes more.
constexpr int64_t kUbBudget = 120 << 10;

/// Floats for an element of the tile: two results, the packed pair, its table, and scratch.
constexpr int64_t kOwnFloats = 2 * 2 + 2 + 2 + kFetchTemporaries;

/// The period with which the angles repeat along a full `length`, if whole periods make a tile.
static int64_t InnerPeriod(const PolarTiling& tiling, int64_t tile) {
  const InputLayout& angle = tiling.angle;
  const bool periodic = tiling.length.resident == 0 && angle.rank == 1;
  return periodic && angle.resident <= tile && angle.resident % kFloatsPerBlock == 0
             ? angle.resident
             : 0;
}

static ge::graphStatus TilePolar(gert::TilingContext* context) {
  const gert::Shape& out = context->GetOutputShape(0)->GetStorageShape();
  const auto length = LayoutOf(*context->GetInputTensor(0), out);
  const auto angle = LayoutOf(*context->GetInputTensor(1), out);
  if (!length || !angle) return ge::GRAPH_FAILED;
  PolarTiling& tiling = *context->GetTilingData<PolarTiling>();
  tiling.length = *length;
  tiling.angle = *angle;

  const Chip chip(*context);
  int64_t free_bytes = std::min(chip.ub_bytes, kUbBudget);
  int64_t per_element = kOwnFloats * sizeof(float);
  for (const InputLayout& layout : {*length, *angle}) {
    free_bytes -= FixedBytes(layout, sizeof(float));
    per_element += BytesPerElement(layout, sizeof(float));
  }
  const int64_t tile = std::min(kMaxTile, free_bytes / per_element / kTileStep * kTileStep);
  const int64_t period = InnerPeriod(tiling, tile);
  const int64_t block = period > 0 ? period : kFloatsPerBlock;

  const int64_t total = out.GetShapeSize();
  int64_t cores = std::clamp<int64_t>(total / RoundUp(kLeastPerCore, block), 1, chip.cores);
  if (cores > 2) cores -= cores % 2;
  tiling.split = SplitWork(total, block, tile / block * block, cores);

  uint32_t most = 0;
  uint32_t least = 0;
  AscendC::GetCosMaxMinTmpSize(ge::Shape({tiling.split.tile}), sizeof(float), false, most, least);
  tiling.routine_scratch = most;
  const bool gathers = length->resident + angle->resident > 0;
  return Finish(*context, tiling.split,
                period > 0 ? kInnerBroadcast
                : gathers  ? kGathered
                           : kSameShapes);
}

}  // namespace optiling

namespace ops {

class Polar : public foothill::opkit::Definition {
 public:
  explicit Polar(const char* name)
      : Definition(name, {"input", "angle"}, {ge::DT_FLOAT}, "out", {ge::DT_COMPLEX64},
                   optiling::TilePolar) {}
};

OP_ADD(Polar);

}  // namespace ops
