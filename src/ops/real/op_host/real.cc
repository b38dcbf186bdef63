#include "ops/real/op_kernel/real.h"

#include "opkit/host.h"

namespace optiling {

using namespace foothill::opkit;
using namespace foothill::ops;

/// Of output: what one repeat of complex input gives.
constexpr int64_t kPackedBlockBytes = 128;

static ge::graphStatus TileReal(gert::TilingContext* context) {
  const gert::Tensor& input = *context->GetInputTensor(0);
  const ge::DataType part = context->GetOutputDesc(0)->GetDataType();
  const bool complex = input.GetDataType() != part;
  const int64_t size = ge::GetSizeByDataType(part);
  const int64_t block = (complex ? kPackedBlockBytes : kBlockBytes) / size;
  RealTiling& tiling = *context->GetTilingData<RealTiling>();
  tiling.in_place = complex && input.GetShapeSize() % block == 0;

  const Chip chip(*context);
  const int64_t tiles_in_ub = !complex ? 2 : tiling.in_place ? 4 : 6;
  const int64_t tile = chip.ub_bytes / (tiles_in_ub * size) / block * block;
  tiling.split = SplitWork(input.GetShapeSize(), block, tile, chip.cores);
  if (part == ge::DT_FLOAT)
    return Finish(*context, tiling.split, complex ? kOfComplex64 : kOfFloat);
  return Finish(*context, tiling.split, complex ? kOfComplex32 : kOfHalf);
}

}  // namespace optiling

namespace ge {

static graphStatus InferRealType(gert::InferDataTypeContext* context) {
  const int64_t wanted = *context->GetAttrs()->GetInt(0);
  if (wanted != DT_FLOAT && wanted != DT_FLOAT16 && wanted != DT_DOUBLE) return GRAPH_FAILED;
  return context->SetOutputDataType(0, static_cast<DataType>(wanted));
}

}  // namespace ge

namespace ops {

class Real : public foothill::opkit::Definition {
 public:
  explicit Real(const char* name)
      : Definition(name, {"input"},
                   {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_FLOAT16, ge::DT_FLOAT}, "output",
                   {ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_FLOAT},
                   optiling::TileReal) {
    Attr("Tout").AttrType(OPTIONAL).Int(ge::DT_FLOAT);
    SetInferShape(InferShape4Elewise).SetInferDataType(ge::InferRealType);
  }
};

OP_ADD(Real);

}  // namespace ops
