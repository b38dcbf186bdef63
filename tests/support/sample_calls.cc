#include "support/sample_calls.h"

#include <map>

namespace foothill::testing {
namespace {

using SampleCall = std::map<std::string, SampleArgument>;

SampleArgument Of(const Shape& shape, aclDataType dtype = ACL_DT_UNDEFINED) {
  return SampleTensor{shape, dtype};
}
SampleArgument Ints(const Shape& values) { return Arg::Ints(values); }

SampleCall Joined(SampleCall call, const SampleCall& more) {
  call.insert(more.begin(), more.end());
  return call;
}

/// Some take over the arguments of a forward form, from `calls`.
void AddTrainingCalls(std::map<std::string, SampleCall>& calls) {
  const SampleArgument vector = Of({2});
  const SampleArgument matrix = Of({2, 2});
  const SampleArgument column = Of({2, 1});
  const SampleArgument images = Of({2, 2, 4, 5});
  const SampleArgument pooled = Of({2, 2, 5, 6});
  const SampleArgument heads = Of({2, 2, 3, 4});
  const SampleArgument statistics = Of({2, 2, 3, 8});
  const SampleArgument one = Ints({1});
  calls["Gemm"] = {{"A", matrix}, {"B", matrix}, {"C", vector}};
  calls["OneHot"] = {{"onValue", Of({1})}, {"offValue", Of({1})}};
  calls["DropoutGenMask"] = {{"shape", Ints({3, 50})}, {"prob", Arg(0.5)}};
  calls["DropoutDoMask"] = {{"self", images}, {"mask", Of({16}, ACL_UINT8)}, {"prob", Arg(0.5)}};
  calls["Embedding"] = {{"weight", matrix}};
  calls["EmbeddingDenseBackward"] = {
      {"grad", matrix}, {"indices", Of({2}, ACL_INT64)}, {"numWeights", Arg(3)}};
  calls["Prelu"] =
      calls["PreluBackward"] = {{"gradOutput", matrix}, {"self", matrix}, {"weight", vector}};
  calls["GeluBackwardV2"] = {{"approximate", Arg::Text("tanh")}};
  calls["NLLLoss"] = calls["NLLLossBackward"] = {
      {"gradOutput", Of({1})}, {"self", matrix},      {"target", Of({2}, ACL_INT64)},
      {"weight", vector},      {"reduction", Arg(1)}, {"ignoreIndex", Arg(-100)},
      {"totalWeight", Of({1})}};
  calls["BatchNorm"] = calls["BatchNormBackward"] = {
      {"gradOut", images},  {"input", images},       {"weight", vector},
      {"bias", vector},     {"runningMean", vector}, {"runningVar", vector},
      {"saveMean", vector}, {"saveVariance", vector}};
  calls["LayerNormBackward"] =
      Joined({{"gradOut", matrix}, {"input", matrix}, {"mean", column}, {"rstd", column}},
             calls["LayerNorm"]);
  calls["GroupNormBackward"] =
      Joined({{"gradOut", images}, {"input", images}, {"mean", matrix}, {"rstd", matrix}},
             calls["GroupNorm"]);
  calls["RmsNormGrad"] = {{"dy", matrix}, {"x", matrix}, {"rstd", column}, {"gamma", vector}};
  calls["ConvolutionBackward"] = Joined({{"gradOutput", Of({2, 2, 3, 3})},
                                         {"input", images},
                                         {"transposed", Arg(0)},
                                         {"cubeMathType", Arg(0)}},
                                        calls["Convolution"]);
  calls["AvgPool2dBackward"] = Joined({{"gradOutput", pooled}}, calls["AvgPool2d"]);
  calls["AdaptiveAvgPool2d"] = calls["UpsampleNearest2d"];
  calls["AdaptiveAvgPool2dBackward"] = {{"gradOutput", pooled}, {"self", images}};
  calls["MaxPool2dWithIndices"] = calls["MaxPool2dWithIndicesBackward"] =
      Joined({{"indices", Of({2, 2, 5, 6}, ACL_INT32)},
              {"stride", one},
              {"padding", one},
              {"dilation", one}},
             calls["AvgPool2dBackward"]);
  calls["FlashAttentionScore"] =
      calls["FlashAttentionScoreGrad"] = {{"query", heads},
                                          {"key", heads},
                                          {"value", heads},
                                          {"dy", heads},
                                          {"attentionIn", heads},
                                          {"attenMask", Of({3, 3}, ACL_BOOL)},
                                          {"softmaxMax", statistics},
                                          {"softmaxSum", statistics},
                                          {"keepProb", Arg(1.0)},
                                          {"headNum", Arg(2)},
                                          {"inputLayout", Arg::Text("BNSD")},
                                          {"sparseMode", Arg(0)}};
}

std::map<std::string, SampleCall> MakeSampleCalls() {
  const SampleArgument vector = Of({2});
  const SampleArgument matrix = Of({2, 2});
  const SampleArgument batch = Of({2, 2, 2});
  const SampleArgument images = Of({2, 2, 4, 5});
  const SampleArgument one = Ints({1});
  const SampleArgument two = Ints({2});
  const SampleArgument heads = Of({2, 2, 3, 4});
  std::map<std::string, SampleCall> calls = {
      {"BatchMatMul", {{"self", batch}, {"mat2", batch}}},
      {"Mv", {{"self", matrix}, {"vec", vector}}},
      {"Addmm", {{"self", matrix}, {"mat1", matrix}, {"mat2", matrix}}},
      {"Addmv", {{"self", vector}, {"mat", matrix}, {"vec", vector}}},
      {"Baddbmm", {{"self", batch}, {"batch1", batch}, {"batch2", batch}}},
      {"LinalgSolve", {{"self", matrix}, {"other", matrix}}},
      {"TriangularSolve", {{"self", matrix}, {"A", matrix}}},
      {"TransMatmulWeight", {{"weightRef", matrix}}},
      {"WeightQuantBatchMatmulV2",
       {{"x", Of({2, 4})},
        {"weight", Of({4, 4}, ACL_INT8)},
        {"antiquantScale", Of({2, 4})},
        {"antiquantOffset", Of({2, 4})},
        {"bias", Of({4})},
        {"antiquantGroupSize", Arg(2)}}},
      {"SwiGlu", {{"self", matrix}}},
      {"GeGluV3", {{"self", matrix}}},
      {"SoftmaxCrossEntropyWithLogits", {{"features", matrix}, {"labels", matrix}}},
      {"LayerNorm",
       {{"self", matrix}, {"normalizedShape", two}, {"weight", vector}, {"bias", vector}}},
      {"GroupNorm",
       {{"self", images},
        {"gamma", vector},
        {"beta", vector},
        {"N", Arg(2)},
        {"C", Arg(2)},
        {"HxW", Arg(20)},
        {"group", Arg(2)}}},
      {"RotaryPositionEmbedding", {{"x", heads}, {"cos", Of({3, 4})}, {"sin", Of({3, 4})}}},
      {"FusedInferAttentionScoreV2",
       {{"query", heads},
        {"key", heads},
        {"value", heads},
        {"pseShift", Of({3, 3})},
        {"attenMask", Of({3, 3}, ACL_BOOL)},
        {"actualSeqLengths", two},
        {"actualSeqLengthsKv", Ints({3, 2})},
        {"numHeads", Arg(2)},
        {"inputLayout", Arg::Text("BNSD")},
        {"numKeyValueHeads", Arg(0)},
        {"sparseMode", Arg(0)}}},
      {"Convolution",
       {{"self", images},
        {"weight", Of({2, 2, 2, 3})},
        {"bias", vector},
        {"stride", two},
        {"padding", one},
        {"dilation", one},
        {"outputPadding", one},
        {"groups", Arg(1)}}},
      {"Im2col",
       {{"self", images},
        {"kernelSize", two},
        {"dilation", one},
        {"padding", one},
        {"stride", two}}},
      {"AvgPool2d", {{"self", images}, {"kernelSize", two}, {"strides", one}, {"paddings", one}}},
      {"MaxPool",
       {{"self", images},
        {"kernelShape", two},
        {"strides", one},
        {"autoPad", Arg(0)},
        {"pads", one},
        {"dilations", one}}},
      {"UpsampleNearest2d", {{"self", images}, {"outputSize", Ints({7, 3})}}},
      {"ReflectionPad1d", {{"self", Of({2, 3})}, {"padding", Ints({2, 1})}}}};
  for (const char* op :
       {"Inverse", "Slogdet", "LinalgDet", "LinalgQr", "Svd", "Trace", "Tril", "Triu"})
    calls[op] = {{"self", matrix}};
  calls["Mm"] = {{"self", matrix}, {"mat2", matrix}};
  calls["LinalgCholesky"] = {{"self", Of({2, 1, 1})}};
  AddTrainingCalls(calls);
  return calls;
}

}  // namespace

std::vector<std::optional<SampleArgument>> SamplesOf(const catalog::EntryPoint& entry) {
  std::vector<std::optional<SampleArgument>> samples(entry.parameters.size());
  const std::map<std::string, SampleCall> calls = MakeSampleCalls();
  const auto call = calls.find(entry.op);
  for (size_t i = 0; i < samples.size() && call != calls.end(); ++i) {
    const catalog::Parameter& parameter = entry.parameters[i];
    const std::string name = parameter.name;
    if (const auto found = call->second.find(name == "selfRef" ? "self" : name);
        found != call->second.end()) {
      samples[i] = found->second;
    } else if (parameter.optional && parameter.is_input()) {
      samples[i] = Arg(static_cast<aclTensor*>(nullptr));
    }
  }
  return samples;
}

}  // namespace foothill::testing
