#include "engine/elementwise.h"

#include "engine/loop.h"

namespace foothill {
namespace {

/// Too few elements for threads or streaming stores, whatever the operator.
constexpr int64_t kSmallCount = 1024;

bool IsReady(const View& view, DType dtype) {
  return view.dtype == dtype && view.IsContiguous() && view.IsAligned();
}

/// Runs a small call whose tensors the kernel can use as they are. Setting up a Loop would take
/// longer than such a call does.
bool TryRunDirectly(const Call& call, const Kernel& kernel, const Attributes& attributes) {
  const int64_t count = call.out.count();
  if (count > kSmallCount || !IsReady(call.out, call.result_dtype)) return false;
  alignas(16) std::byte constants[Call::kMaxInputs][16];
  Strip strip{{}, 0, false, count, &attributes};
  for (int i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (input.scalar) {
      input.scalar->StoreAs(call.dtype, constants[i]);
      strip.data[i] = constants[i];
      strip.repeated |= 1U << i;
    } else if (IsReady(input.view, input.is_condition ? DType::kBool : call.dtype) &&
               input.view.count() == count) {
      strip.data[i] = input.view.data;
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

 private:
  Kernels kernels_;
};

class ConversionSolution : public Solution {
 public:
  Status Run(const Call& call) const override {
    ConvertView(call.inputs[0].view, call.result_dtype, call.out);
    return {};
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
  const DType compute = kernels[target].ComputeType(call.dtype);
  const Kernel& kernel = kernels[target][compute];
  Attributes attributes{};
  for (int i = 0; i < call.attributes.size(); ++i) {
    const Attribute& attribute = call.attributes[i];
    attribute.value.StoreAs(attribute.held_as.value_or(Widened(compute)), attributes.slots[i]);
  }
  if (compute == call.dtype && TryRunDirectly(call, kernel, attributes)) return;

  Loop loop(call.out.shape, kernel, {.cost = call.op->cost, .attributes = &attributes});
  for (const Operand& input : call.inputs) {
    // Single values are not narrowed to a half type first: 131072 may well scale a half.
    if (input.scalar) {
      loop.Add(*input.scalar, compute);
    } else if (input.is_condition) {
      loop.Add(input.view, {target, {input.view.dtype, DType::kBool}});
    } else {
      const DType promoted = input.view.rank() == 0 ? compute : call.dtype;
      loop.Add(input.view, {target, {input.view.dtype, promoted, compute}});
    }
  }
  const DType computed = compute == call.dtype ? call.result_dtype : Widened(call.result_dtype);
  loop.Add(call.out, {target, {computed, call.result_dtype, call.out.dtype}});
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
