#include "ops/complex/op_kernel/complex.h"

#include "opkit/host.h"

namespace optiling {

using namespace foothill::opkit;

static ge::graphStatus TileComplex(gert::TilingContext* context) {
  const int64_t total = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  for (const size_t input : {0, 1}) {
    if (context->GetInputTensor(input)->GetShapeSize() != total) return ge::GRAPH_FAILED;
  }
  const Chip chip(*context);
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const int64_t size = ge::GetSizeByDataType(type);
  const int64_t tile = chip.ub_bytes / (8 * size + 4 * sizeof(uint32_t)) / kTileStep * kTileStep;
  Split& split = context->GetTilingData<foothill::ops::ComplexTiling>()->split;
  split = SplitWork(total, kBlockBytes / size, tile, chip.cores);
  return Finish(*context, split, KeyOf(type));
}

}  // namespace optiling

namespace ops {

class Complex : public foothill::opkit::Definition {
 public:
  explicit Complex(const char* name)
      : Definition(name, {"real", "imag"}, {ge::DT_FLOAT, ge::DT_FLOAT16}, "out",
                   {ge::DT_COMPLEX64, ge::DT_COMPLEX32}, optiling::TileComplex) {}
};

OP_ADD(Complex);

}  // namespace ops
