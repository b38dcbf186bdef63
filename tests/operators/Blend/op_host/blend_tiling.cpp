#include "blend_tiling.h"

#include <numeric>
#include <stdexcept>

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

struct Chip {
  Count cores;
};

static ge::graphStatus Prepare(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetCompiledInfo<Chip>()->cores = platform.GetCoreNumAiv();
  return ge::GRAPH_SUCCESS;
}

template <class List>
static auto Total(const List* list) {
  return std::accumulate(list->GetData(), list->GetData() + list->GetSize(), 0.0);
}

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  if (*attributes->GetInt(0) == 0) return ge::GRAPH_FAILED;
  if (context->GetInputTensor(0)->GetData<char>() == nullptr) return ge::GRAPH_FAILED;
  if (*attributes->GetInt(0) == 99) throw std::out_of_range("ninety-nine");
  Count counts[] = {static_cast<Count>(context->GetInputTensor(0)->GetShapeSize()),
                    static_cast<Count>(std::strlen(attributes->GetStr(3))),
                    context->GetCompileInfo<Chip>()->cores};
  BlendTiling tiling;
  tiling.set_has_bias(context->GetOptionalInputTensor(1) != nullptr);
  tiling.set_counts(counts);
  tiling.line.set_scale(*attributes->GetInt(0));
  tiling.line.set_shift(*attributes->GetFloat(1));
  tiling.set_sizes(static_cast<Sum>(Total(attributes->GetListInt(4))));
  tiling.set_weights(Total(attributes->GetListFloat(5)));
  gert::TilingData* data = context->GetRawTilingData();
  tiling.SaveToBuffer(data->GetData(), data->GetCapacity());
  data->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(1);
  context->SetTilingKey(*attributes->GetBool(2) ? 2 : 1);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + sizeof(int64_t);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Blend).Tiling(Tile).TilingParse<Chip>(Prepare);

}  // namespace optiling
