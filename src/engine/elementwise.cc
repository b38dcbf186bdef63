#include "engine/elementwise.h"

#include "engine/loop.h"

namespace foothill {
namespace {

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
  Loop loop(target, call.out.shape, kernels[target][compute], {.cost = call.op->cost});
  for (int i = 0; i < call.attributes.size(); ++i) {
    call.attributes[i].value.StoreAs(Widened(compute), loop.attributes().slots[i]);
  }
  for (const Operand& input : call.inputs) {
    // Single values are not narrowed to a half type first: 131072 may well scale a half.
    if (input.scalar) {
      loop.Add(*input.scalar, compute);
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
