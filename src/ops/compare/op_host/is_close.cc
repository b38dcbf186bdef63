#include "ops/compare/op_kernel/is_close.h"

#include "opkit/host.h"

namespace optiling {

static ge::graphStatus TileIsClose(gert::TilingContext* context) {
  auto* tiling = foothill::opkit::TileElementwise(*context, foothill::ops::kIsCloseTemporaries);
  if (tiling == nullptr) return ge::GRAPH_FAILED;
  const gert::RuntimeAttrs& attrs = *context->GetAttrs();
  tiling->reals[0] = *attrs.GetFloat(0);
  tiling->reals[1] = *attrs.GetFloat(1);
  tiling->integer = *attrs.GetBool(2) ? 1 : 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

using namespace foothill::opkit;

class IsClose : public Definition {
 public:
  explicit IsClose(const char* name)
      : Definition(name, {"x1", "x2"}, FloatTypes(), "y",
                   DataTypes(FloatTypes().size(), ge::DT_BOOL), optiling::TileIsClose) {
    Attr("rtol").AttrType(OPTIONAL).Float(1e-5F);
    Attr("atol").AttrType(OPTIONAL).Float(1e-8F);
    Attr("equal_nan").AttrType(OPTIONAL).Bool(false);
  }
};

OP_ADD(IsClose);

}  // namespace ops
