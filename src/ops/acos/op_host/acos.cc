#include "ops/acos/op_kernel/acos.h"

#include "opkit/host.h"

namespace optiling {

using namespace foothill::ops;

template <int64_t kOptions>
static ge::graphStatus TileAcos(gert::TilingContext* context) {
  auto* tiling = foothill::opkit::TileElementwise(*context, kAcosTemporaries);
  if (tiling == nullptr) return ge::GRAPH_FAILED;
  tiling->integer = kOptions;
  if (kOptions == kAffine) {
    const gert::RuntimeAttrs& attrs = *context->GetAttrs();
    tiling->reals[0] = *attrs.GetFloat(0);
    tiling->reals[1] = *attrs.GetFloat(1);
    if (*attrs.GetBool(2)) tiling->integer |= kSaturate;
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

template <int64_t kOptions>
class ArcCosine : public foothill::opkit::Definition {
 public:
  explicit ArcCosine(const char* name)
      : Definition(name, {"x"}, {ge::DT_FLOAT, ge::DT_FLOAT16}, "y", {ge::DT_FLOAT, ge::DT_FLOAT16},
                   optiling::TileAcos<kOptions>) {
    if (kOptions != foothill::ops::kAffine) return;
    Attr("k").AttrType(OPTIONAL).Float(1);
    Attr("b").AttrType(OPTIONAL).Float(0);
    Attr("saturate").AttrType(OPTIONAL).Bool(false);
  }
};
using Acos = ArcCosine<0>;
using AcosSaturated = ArcCosine<foothill::ops::kSaturate>;
using AcosAffine = ArcCosine<foothill::ops::kAffine>;

OP_ADD(Acos);
OP_ADD(AcosSaturated);
OP_ADD(AcosAffine);

}  // namespace ops
