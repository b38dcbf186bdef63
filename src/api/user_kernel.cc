#include "api/user_kernel.h"

#include "aicore/host/kernel_solution.h"
#include "aicore/host/node.h"
#include "engine/plan/steps.h"

namespace foothill::api {
namespace {

class UserKernelStep final : public WorkStep {
 public:
  UserKernelStep(Plan& plan, size_t tensors, const model::OperatorRecord& op, model::Node node,
                 model::Tiling tiling)
      : WorkStep(plan, nullptr, tensors + 1),
        port_of(tensors),
        op_(op),
        node_(std::move(node)),
        tiling_(std::move(tiling)) {
    runs_if_empty = true;
    guarded = Guarded::kYes;
  }

  std::vector<size_t> port_of;  // Each tensor's. The last port is the workspace.

  Status RunOn(Operands operands) const override {
    std::vector<View> views;
    views.reserve(port_of.size());
    for (const size_t port : port_of) views.push_back(operands[port]);
    model::Node node = node_;
    Place(node, views);
    const Operand& workspace = operands.back();
    return aicore::Run(op_, node, tiling_, false, workspace.count() > 0 ? workspace.data : nullptr);
  }

 private:
  const model::OperatorRecord& op_;
  model::Node node_;
  model::Tiling tiling_;
};

}  // namespace

void AddUserKernel(Planner& planner, const model::OperatorRecord& op, model::Node node,
                   model::Tiling tiling, std::span<const KernelTensor> tensors, bool packs) {
  Plan& plan = planner.plan();
  const auto bytes =
      static_cast<int64_t>(std::min<size_t>(aicore::WorkspaceBytes(tiling), INT64_MAX));
  Output& workspace = planner.Temporary(DType::kUInt8, {bytes});
  workspace.guarded = Guarded::kYes;
  workspace.is_kernels_workspace = true;
  auto& step =
      plan.Make<UserKernelStep>(plan, tensors.size(), op, std::move(node), std::move(tiling));
  std::map<const Operand*, size_t> ports;
  for (const bool writes : {false, true}) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      const Operand& x = *tensors[i].operand;
      if (tensors[i].is_written != writes) continue;
      const auto [port, is_new] = ports.try_emplace(&x, step.ports.size());
      step.port_of[i] = port->second;
      if (!is_new) continue;
      // A kernel may add to an output. Given one tensor as input and output, it gets just that.
      const Need& need = plan.Make<Need>(Need{x.dtype, x.shape, Layout::kContiguous, x.dtype});
      step.Add(x, writes ? Use::kUpdate : Use::kRead, Sharing::kSameElements,
               packs && x.count() > 0 ? &need : nullptr);
    }
  }
  step.Add(workspace, Use::kWrite, Sharing::kNever);
  planner.Append(step);
}

gert::Tensor ForHostFunctions(const gert::Shape& shape, ge::Format format, const View& stored,
                              bool is_blocked) {
  const gert::Shape storage = aicore::ToShape(stored.shape);
  return {is_blocked || storage != shape ? gert::StorageShape(shape, storage)
                                         : gert::StorageShape(shape),
          format, aicore::ToGraphType(stored.dtype)};
}

Status ShowAsItLies(const char* name, std::span<const int64_t> storage, View& view) {
  if (view.count() == 0 || view.IsContiguous()) return {};
  if (std::ranges::any_of(view.strides, [](int64_t stride) { return stride < 0; })) {
    return InvalidParam(
        "`{}` must have no negative stride, since its kernel gets it as it lies, but has {}", name,
        ToString(view.strides));
  }
  const ByteSpan span = ByteSpanOf(view);
  const auto count = static_cast<int64_t>(span.last - span.first + 1) / SizeOf(view.dtype);
  Dims shape;
  for (const int64_t size : storage.first(std::min<size_t>(storage.size(), kMaxRank)))
    shape.push_back(size);
  view = view.Reshaped(SaturatedCount(shape) == count ? shape : Dims{count});
  return {};
}

}  // namespace foothill::api
