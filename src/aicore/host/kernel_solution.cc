#include "aicore/host/kernel_solution.h"

#include <algorithm>
#include <list>

#include "aicore/host/node.h"
#include "engine/loop.h"
#include "runtime/memory.h"

namespace foothill::aicore {
namespace {

static_assert(model::kDataTypes[IndexOf(DType::kFloat16)].type == ge::DT_FLOAT16 &&
              model::kDataTypes[IndexOf(DType::kComplex128)].type == ge::DT_COMPLEX128);

/// As on the CPU, a single value is not narrowed to a half type: the whole call widens for it.
DType KernelDType(const Call& call) {
  const bool widens = std::ranges::any_of(call.inputs, [&](const Operand& input) {
    return input.view.rank() == 0 && input.view.dtype != call.dtype;
  });
  return widens ? Widened(call.dtype) : call.dtype;
}

class KernelSolution : public Solution {
 public:
  KernelSolution(const model::OperatorRecord& record, KernelBinding binding)
      : record_(record), binding_(std::move(binding)) {}

  Engine engine() const override { return Engine::kAiCore; }

  bool Accepts(const Call& call) const override {
    const auto integral = [](const Operand& input) { return IsIntegral(input.view.dtype); };
    if (!IsIntegral(call.dtype) && std::ranges::all_of(call.inputs, integral)) return false;
    return std::ranges::count(record_.signature.inputs.at(0).types, ToGraphType(call.dtype)) > 0;
  }

  Status Run(const Call& call) const override {
    const DType dtype = KernelDType(call);
    std::list<Scratch> copies;
    const auto allocate = [&](DType of, const Dims& shape) {
      return View::Contiguous(copies.emplace_back(ElementCount(shape) * SizeOf(of)).data(), of,
                              shape);
    };
    const auto usable = [](const View& view, DType as) {
      return view.dtype == as && view.IsContiguous();
    };

    model::Node node;
    for (const Operand& input : call.inputs) {
      const Dims shape = ShapeFor(input.view, dtype, call.out.shape);
      View view = input.view;
      if (input.scalar || !usable(view, dtype) || view.count() != ElementCount(shape)) {
        view = allocate(dtype, shape);
        Fill(view, input, call.dtype);
      }
      node.inputs.push_back({ToTensor(shape, dtype, view.data)});
    }
    const DType result_dtype = dtype == call.dtype ? call.result_dtype : Widened(call.result_dtype);
    const bool direct = result_dtype == call.result_dtype && usable(call.out, result_dtype);
    const View result = direct ? call.out : allocate(result_dtype, call.out.shape);
    node.outputs = {{ToTensor(result.shape, result_dtype, result.data)}};
    if (binding_.attributes != nullptr) node.attributes = binding_.attributes(call);

    model::Tiling tiling;
    FOOTHILL_TRY(Plan(record_, node, tiling));
    FOOTHILL_TRY(aicore::Run(record_, node, tiling, true));
    if (!direct) ConvertView(result, call.result_dtype, call.out);
    return {};
  }

 private:
  Dims ShapeFor(const View& input, DType dtype, const Dims& out) const {
    const bool stays =
        binding_.broadcasts != nullptr && binding_.broadcasts(ToTensor(input.shape, dtype));
    return stays ? input.shape : out;
  }

  static void Fill(const View& copy, const Operand& input, DType promoted) {
    alignas(16) std::byte element[16];
    View source = input.view;
    if (input.scalar) {
      input.scalar->StoreAs(copy.dtype, element);
      source = View::Contiguous(element, copy.dtype, {});
    }
    ConvertView(source, source.rank() == 0 ? copy.dtype : promoted, copy);
  }

  const model::OperatorRecord& record_;
  KernelBinding binding_;
};

}  // namespace

ge::DataType ToGraphType(DType dtype) { return model::kDataTypes[IndexOf(dtype)].type; }

gert::Shape ToShape(std::span<const int64_t> sizes) {
  gert::Shape shape;
  for (const int64_t size : sizes) shape.AppendDim(size);
  return shape;
}

gert::Tensor ToTensor(const Dims& shape, DType dtype, void* data) {
  return {ToShape(shape), ToGraphType(dtype), data};
}

bool RegisterKernel(const Operator& op, const KernelBinding& binding) {
  model::OperatorRecord& record = model::RecordOf(op.name);
  record.kernel = binding.kernel;
  const auto solution = std::make_shared<KernelSolution>(record, binding);
  op.dtypes.ForEach([&](DType dtype) {
    RegisterSolution({&op, dtype, kAnyRank, Engine::kAiCore}, solution);
  });
  return true;
}

}  // namespace foothill::aicore
