#include "register/op_impl_registry.h"

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(1) = {7};
  return ops::InferShape4Elewise(context);
}

IMPL_OP_INFERSHAPE(Blend).InferShape(InferShape);
