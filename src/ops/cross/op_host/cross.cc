#include "ops/cross/op_kernel/cross.h"

#include "opkit/host.h"

namespace optiling {

using namespace foothill::opkit;
using namespace foothill::ops;

static ge::graphStatus TileCross(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetOutputShape(0)->GetStorageShape();
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  const int64_t dim = *context->GetAttrs()->GetInt(0);
  const int64_t axis = dim < 0 ? dim + rank : dim;
  if (axis < 0 || axis >= rank || shape[axis] != 3) return ge::GRAPH_FAILED;
  for (const size_t input : {0, 1}) {
    if (context->GetInputShape(input)->GetStorageShape() != shape) return ge::GRAPH_FAILED;
  }
  CrossTiling& tiling = *context->GetTilingData<CrossTiling>();
  tiling.inner = 1;
  if (shape.GetShapeSize() > 0) {
    for (int64_t later = axis + 1; later < rank; ++later) tiling.inner *= shape[later];
  }
  tiling.outer = shape.GetShapeSize() / 3 / tiling.inner;

  const Chip chip(*context);
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const int64_t size = ge::GetSizeByDataType(type);
  const int64_t block = kBlockBytes / size;
  const int64_t per_element = 3 * (3 * 2 * size + kCrossWorkBuffers * sizeof(float));
  const int64_t plane = chip.ub_bytes / per_element / kTileStep * kTileStep;
  if (tiling.inner == 1) {
    tiling.split = SplitWork(tiling.outer, block, plane, chip.cores);
    tiling.plane = tiling.split.tile;
  } else {
    tiling.piece = std::min(RoundUp(tiling.inner, block), plane);
    tiling.pieces = CeilDiv(tiling.inner, tiling.piece);
    tiling.split = SplitWork(tiling.outer * tiling.pieces, 1, plane / tiling.piece, chip.cores);
    tiling.plane = tiling.split.tile * tiling.piece;
  }
  return Finish(*context, tiling.split, KeyOf(type));
}

}  // namespace optiling

namespace ops {

using foothill::opkit::NumberTypes;

class LinalgCross : public foothill::opkit::Definition {
 public:
  explicit LinalgCross(const char* name)
      : Definition(name, {"x1", "x2"}, NumberTypes(), "y", NumberTypes(), optiling::TileCross) {
    Attr("dim").AttrType(OPTIONAL).Int(-1);
  }
};

OP_ADD(LinalgCross);

}  // namespace ops
