// y = x * scale + shift + bias + the sum of `extras`. `facts` is what the kernel was told.
// It is in the split layout, and has one of everything.
#include "register/op_def_registry.h"

namespace ops {

class Blend : public OpDef {
 public:
  explicit Blend(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32};
    Input("x").ParamType(REQUIRED).DataType(types);
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_INT8});
    Input("extras").ParamType(DYNAMIC).DataType(types);
    Output("y").ParamType(REQUIRED).DataType(types);
    Output("facts").ParamType(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT64, ge::DT_INT64});
    Attr("scale").AttrType(REQUIRED).Int();
    Attr("shift").AttrType(OPTIONAL).Float(0.1F);
    Attr("negate").AttrType(OPTIONAL).Bool(false);
    Attr("default").AttrType(OPTIONAL).String("a \"b\"\n");
    Attr("sizes").AttrType(OPTIONAL).ListInt({1, 2});
    Attr("weights").AttrType(OPTIONAL).ListFloat();
  }
};

OP_ADD(Blend);

}  // namespace ops
