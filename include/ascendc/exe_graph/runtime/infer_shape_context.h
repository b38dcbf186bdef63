#pragma once

#include "../../model/node.h"

namespace gert {

class InferShapeContext : public foothill::model::NodeContext {
 public:
  using NodeContext::NodeContext;

  FOOTHILL_INPUT_GETTERS(const Shape*, Shape)

  Shape* GetOutputShape(size_t index) {
    return Output(index) != nullptr ? &Output(index)->MutableShape() : nullptr;
  }

 private:
  static const Shape* Of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public foothill::model::NodeContext {
 public:
  using NodeContext::NodeContext;

  FOOTHILL_INPUT_GETTERS(ge::DataType, DataType)

  ge::DataType GetOutputDataType(size_t index) const { return Of(Output(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (Output(index) == nullptr) return ge::GRAPH_PARAM_INVALID;
    Output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType Of(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
