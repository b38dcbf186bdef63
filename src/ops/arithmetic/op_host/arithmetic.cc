#include "opkit/host.h"

namespace optiling {

template <int kSign>
static ge::graphStatus TileScaledSum(gert::TilingContext* context) {
  auto* tiling = foothill::opkit::TileElementwise(*context, 0);
  if (tiling == nullptr) return ge::GRAPH_FAILED;
  tiling->reals[0] = kSign * *context->GetAttrs()->GetFloat(0);
  tiling->integer = kSign * int64_t{static_cast<int32_t>(*context->GetAttrs()->GetInt(1))};
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

using namespace foothill::opkit;

template <int kSign>
class ScaledSum : public Definition {
 public:
  explicit ScaledSum(const char* name)
      : Definition(name, {"x1", "x2"}, NumberTypes(), "y", NumberTypes(),
                   optiling::TileScaledSum<kSign>) {
    Attr("alpha").AttrType(OPTIONAL).Float(1);
    Attr("integer_alpha").AttrType(OPTIONAL).Int(1);  // For integer tensors.
  }
};
using Add = ScaledSum<1>;
using Sub = ScaledSum<-1>;

class Mul : public Definition {
 public:
  explicit Mul(const char* name)
      : Definition(name, {"x1", "x2"}, NumberTypes(), "y", NumberTypes(),
                   ElementwiseTilingFunc<0>) {}
};

using Div = FloatFunction<2, 0>;

OP_ADD(Add);
OP_ADD(Sub);
OP_ADD(Mul);
OP_ADD(Div);

}  // namespace ops
