// y = x, on floats in one of two formats. The attribute `fault` plants a mistake.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(StrayTiling)
TILING_DATA_FIELD_DEF(int64_t, length);
TILING_DATA_FIELD_DEF(int64_t, fault);
TILING_DATA_FIELD_DEF(int64_t, seen);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Stray, StrayTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t fault = *context->GetAttrs()->GetInt(0);
  for (volatile bool spins = fault == 15; spins;) {
  }
  const gert::StorageShape& shape = *context->GetInputShape(0);
  StrayTiling tiling;
  tiling.set_length(shape.GetStorageShape().GetShapeSize());
  tiling.set_fault(fault);
  tiling.set_seen(context->GetInputDesc(0)->GetStorageFormat() * 100 +
                  shape.GetOriginShape().GetDimNum() * 10 + shape.GetStorageShape().GetDimNum());
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  if (fault != 1) raw->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(fault == 2 ? 7 : 1);
  context->GetWorkspaceSizes(1)[0] = 32;
  return context->SetBlockDim(fault == 3 ? 0 : 1);
}

}  // namespace optiling

namespace ops {

class Stray : public OpDef {
 public:
  explicit Stray(const char* name) : OpDef(name) {
    Input("x")
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT})
        .Format({ge::FORMAT_FRACTAL_NZ, ge::FORMAT_NCHW});
    Output("y")
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT})
        .Format({ge::FORMAT_FRACTAL_NZ, ge::FORMAT_ND});
    Attr("fault").AttrType(OPTIONAL).Int(0);
    SetInferShape(InferShape4Elewise);
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Stray);

}  // namespace ops
