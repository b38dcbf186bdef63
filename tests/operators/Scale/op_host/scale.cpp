// y = x * factor, for whole blocks of 32 bytes. Only its JSON file declares it, it infers no shape,
// its tiling struct is plain, and its kernel is a template.
#include "../op_kernel/scale_keys.h"
#include "register/op_impl_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  context->GetTilingData<ScaleTiling>()->length = context->GetInputTensor(0)->GetShapeSize() / 2;
  context->SetBlockDim(2);
  context->SetTilingKey(GET_TPL_TILING_KEY(*attributes->GetInt(0), *attributes->GetBool(1)));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Scale).Tiling(Tile);
