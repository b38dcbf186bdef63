#include "engine/elementwise.h"

#include "engine/loop.h"

namespace foothill {
namespace {

/// Too few elements for threads or streaming stores, whatever the operator.
constexpr int64_t kSmallCount = 1024;

/// Runs a small call whose tensors the kernel can use as they are. Setting up a Loop would take
/// longer than such a call does.
bool TryRunDirectly(const Call& call, const Kernel& kernel, const Attributes& attributes) {
  const int64_t count = call.out.count();
  if (count > kSmallCount || call.written_dtype || !call.out.IsDense(call.result_dtype))
    return false;
  alignas(16) std::byte constants[Call::kMaxInputs][16];
  Strip strip(0, false, count, &attributes);
  for (int i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (input.scalar) {
      input.scalar->StoreAs(call.dtype, constants[i]);
      strip.data[i] = constants[i];
      strip.repeated |= 1U << i;
    } else if (input.IsDense(input.is_condition ? DType::kBool : call.dtype) &&
               input.count() == count) {
      strip.data[i] = input.data;
    } else {
      return false;
    }
  }
  strip.data[call.inputs.size()] = call.out.data;
  RunKernel(kernel, strip);
  return true;
}

class ElementwiseSolution : public Solution {
 public:
  explicit ElementwiseSolution(const Kernels& kernels) : kernels_(kernels) {}

  Status Run(const Call& call) const override {
    RunElementwise(call, kernels_);
    return {};
  }

  int FreeAxes(const Call& call) const override { return call.out.rank(); }

  std::optional<BoundKernel> Bind(const Call& call, SimdTarget target) const override {
    return BoundKernel(call, &kernels_[target], target);
  }

 private:
  Kernels kernels_;
};

class ConversionSolution : public Solution {
 public:
  Status Run(const Call& call) const override {
    ConvertView(call.inputs[0], call.result_dtype, call.out);
    return {};
  }

  int FreeAxes(const Call& call) const override { return call.out.rank(); }

  std::optional<BoundKernel> Bind(const Call& call, SimdTarget target) const override {
    return BoundKernel(call, nullptr, target);
  }
};

}  // namespace

DTypeSet ServedDTypes(const Kernels& kernels) {
  const KernelTable& table = kernels[SimdTarget::kBaseline];
  DTypeSet served;
  for (int i = 0; i < kDTypeCount; ++i) {
    const auto dtype = static_cast<DType>(i);
    if (table.has(table.ComputeType(dtype))) served.insert(dtype);
  }
  return served;
}

void RunElementwise(const Call& call, const Kernels& kernels) {
  const SimdTarget target = Settings::Get().simd_target();
  const BoundKernel bound(call, &kernels[target], target);
  const Kernel& kernel = *bound.kernel();
  if (bound.compute() == call.dtype && TryRunDirectly(call, kernel, bound.attributes())) return;

  Loop loop(call.out.shape, kernel, {.cost = call.op->cost, .attributes = &bound.attributes()});
  for (const Operand& input : call.inputs) {
    if (input.scalar) {
      loop.Add(*input.scalar, bound.compute());
    } else {
      loop.Add(input, bound.ToKernel(input));
    }
  }
  loop.Add(call.out, bound.ToOut());
  loop.Run();
}

bool RegisterElementwise(const Operator& op, const Kernels& kernels) {
  return RegisterCpuSolution(op, ServedDTypes(kernels),
                             std::make_shared<ElementwiseSolution>(kernels));
}

bool RegisterConversion(const Operator& op) {
  return RegisterCpuSolution(op, op.dtypes, std::make_shared<ConversionSolution>());
}

}  // namespace foothill
