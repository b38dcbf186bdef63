// y = x + steps, for whole tiles. By default it is efficient, and each attribute can spoil it.
#include "../op_kernel/slow_tiling.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::RuntimeAttrs& given = *context->GetAttrs();
  context->SetBlockDim(*given.GetInt(0));
  *context->GetTilingData<SlowTiling>() = {context->GetInputTensor(0)->GetShapeSize(),
                                           *given.GetInt(1),
                                           *given.GetInt(2),
                                           *given.GetInt(3),
                                           *given.GetInt(4),
                                           *given.GetBool(5),
                                           *given.GetBool(6),
                                           *given.GetBool(7)};
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus SameShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

class Slow : public OpDef {
 public:
  explicit Slow(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("blocks").AttrType(OPTIONAL).Int(48);
    Attr("tile").AttrType(OPTIONAL).Int(2048);
    Attr("buffers").AttrType(OPTIONAL).Int(2);
    Attr("first_share").AttrType(OPTIONAL).Int(1);
    Attr("steps").AttrType(OPTIONAL).Int(16);
    Attr("scalar").AttrType(OPTIONAL).Bool(false);
    Attr("barrier").AttrType(OPTIONAL).Bool(false);
    Attr("race").AttrType(OPTIONAL).Bool(false);
    SetInferShape(SameShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Slow);

}  // namespace ops
