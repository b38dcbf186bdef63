// The cross product is element-wise over every axis but `dim`, so it runs on the strided loop.
#include "engine/checks.h"
#include "engine/loop.h"
#include "ops/cross/axis.h"
#include "ops/cross/declarations.h"
#include "ops/cross/kernels.h"

namespace foothill::ops {
namespace {

class CrossSolution : public Solution {
 public:
  Status Run(const Call& call) const override {
    const View& out = call.out;
    const View self = call.inputs[0].BroadcastTo(out.shape);
    const View other = call.inputs[1].BroadcastTo(out.shape);
    const int axis = out.rank() + AxisFromEnd(call);
    const bool triples = !IsComplex(call.dtype) && self.strides[axis] == 1 &&
                         other.strides[axis] == 1 && out.strides[axis] == 1;

    const SimdTarget target = Settings::Get().simd_target();
    const DType compute = Widened(call.dtype);
    const Kernel& kernel = (triples ? kCrossTripleKernels : kCrossPlaneKernels)[target][compute];
    const Dims shape = out.Slice(axis, 0, 1).shape;
    Loop loop(shape, kernel, {.cost = call.op->cost, .width = triples ? 3 : 1});
    const auto add = [&](const View& view, const Conversion& conversion) {
      for (int i = 0; i < kernel.outputs; ++i) loop.Add(view.Slice(axis, i, 1), conversion);
    };
    add(self, {target, {call.dtype, compute}});
    add(other, {target, {call.dtype, compute}});
    add(out, {target, {compute, call.dtype}});
    loop.Run();
    return {};
  }

  int FreeAxes(const Call& call) const override { return call.out.rank() + AxisFromEnd(call); }
};

[[maybe_unused]] const bool kCrossRegistered =
    RegisterCpuSolution(kLinalgCross, kLinalgCross.dtypes, std::make_shared<CrossSolution>());

}  // namespace

Status CheckCross(Call& call) {
  if (call.inputs[1].scalar) return InvalidParam("`other` must be a tensor, but is a scalar");
  FOOTHILL_TRY(ResolveDTypes(call));
  const Operand& self = call.inputs[0];
  const int64_t dim = call.attributes[0].value.integer();
  if (self.rank() == 0) {
    return InvalidParam("`dim` must name an axis of `self`, but is {}, and shape [] has none", dim);
  }
  if (dim < -self.rank() || dim >= self.rank()) {
    return InvalidParam("`dim` must be in [{}, {}] for {}, but is {}", -self.rank(),
                        self.rank() - 1, self.Describe(), dim);
  }
  const int axis = static_cast<int>(dim < 0 ? dim : dim - self.rank());
  if (const int64_t size = self.shape[self.rank() + axis]; size != 3) {
    return InvalidParam("`self` must have size 3 along `dim`, but dim = {} of shape {} has size {}",
                        dim, ToString(self.shape), size);
  }
  call.attributes[0].value =
      Scalar::Of<int64_t>(axis);  // A kernel may get `self` at a higher rank.
  return CheckBroadcast(call);
}

}  // namespace foothill::ops
