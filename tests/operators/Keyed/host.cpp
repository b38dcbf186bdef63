// A folder with no op_host or op_kernel, and a tiling struct of another layout for key 100.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Wide)
TILING_DATA_FIELD_DEF(int64_t, other);
TILING_DATA_FIELD_DEF(int32_t, value);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Keyed_100, Wide)

BEGIN_TILING_DATA_DEF(Usual)
TILING_DATA_FIELD_DEF(int32_t, value);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Keyed, Usual)

template <class Struct>
ge::graphStatus Save(gert::TilingContext* context, int64_t key) {
  context->GetTilingData<Struct>()->set_value(key + 1);
  context->SetTilingKey(key);
  return context->SetBlockDim(1);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t key = *context->GetAttrs()->GetInt(0);
  return key == 100 ? Save<Wide>(context, key) : Save<Usual>(context, key);
}

}  // namespace optiling

struct Keyed : ops::OpDef {
  explicit Keyed(const char* name) : OpDef(name) {
    Attr("key").Int();
    Output("y").DataType({ge::DT_INT32}).InitValue(9);
    AICore().SetTiling(optiling::Tile);
  }
};
OP_ADD(Keyed);
