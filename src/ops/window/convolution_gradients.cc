// The input's gradient is the adjoint convolution. The weight's is a matrix product, whose sums run
// over the windows of all images.
#include "core/promotion.h"
#include "engine/array/array.h"
#include "engine/product/product.h"
#include "ops/composite/formulas.h"
#include "ops/composite/layer_gradients.h"
#include "ops/window/convolution.h"
#include "ops/window/declarations.h"
#include "ops/window/unfolding.h"

namespace foothill::ops {
namespace {

/// It has a matrix for each group, in which the images' unfoldings stand side by side.
class UnfoldedBatch final : public Factor {
 public:
  UnfoldedBatch(const View& images, const Windows& windows, int64_t groups)
      : unfolding_(images, windows), lines_(images.shape[1] / groups * unfolding_.taps()) {}

  int64_t lines() const { return lines_; }
  int64_t depth() const { return unfolding_.images().shape[0] * unfolding_.cols(); }

  Matrix Read(int64_t item, Stretch lines, Stretch depth, std::byte* staging) const override {
    const Matrix block = Staged(staging, unfolding_.images().dtype, lines, depth);
    const int64_t cols = unfolding_.cols();
    for (int64_t done = 0; done < depth.count;) {
      const int64_t at = depth.first + done;
      const Stretch part = Stretch{0, cols}.Piece(at % cols, depth.count - done);
      unfolding_.Write(at / cols, {item * lines_ + lines.first, lines.count}, part,
                       block.From(0, done).data, depth.count);
      done += part.count;
    }
    return block;
  }

 private:
  Unfolding unfolding_;
  int64_t lines_;
};

/// `windows` slide over `images`, and `results` has a value for each. `out` is dense.
void Correlate(View results, const View& images, const Windows& windows, int64_t groups,
               const View& out) {
  if (results.IsContiguous()) {  // Longer runs are copied faster.
    results = results.Reshaped(
        Joined(Part(results.shape, 0, 2), {ElementCount(Part(results.shape, 2, results.rank()))}));
  }
  Windows points(results, results.rank() - 2);
  for (WindowAxis& axis : points.used()) axis.out = axis.in;
  const UnfoldedBatch left(results, points, groups);
  const UnfoldedBatch right(images, windows, groups);
  RunProducts({ProductDType(out.dtype),
               groups,
               {left.lines(), right.lines(), left.depth()},
               &left,
               &right,
               {out.Reshaped({groups, left.lines(), right.lines()}), {groups}}});
}

Status StoreWeightGradient(Planner& plan, const ConvolutionBackwardArguments& given,
                           Windows windows, DType dtype, Output& output) {
  FOOTHILL_TRY(output.Expect(given.weight.shape, dtype));
  const bool is_turned = given.transposed;
  for (WindowAxis& axis : windows.used()) {
    if (is_turned) std::swap(axis.in, axis.out);
  }
  return Using(plan, is_turned ? given.input : given.grad_output,
               is_turned ? given.grad_output : given.input, output)
      .Run([=, groups = given.groups](const View& results, const View& images, const View& out) {
        Correlate(Array::Typed(results, dtype), Array::Typed(images, dtype), windows, groups, out);
      });
}

Operand InputGradient(const ConvolutionBackwardArguments& given, Windows windows, DType dtype) {
  Dims unreached;  // Of the input, beyond the last window.
  for (const WindowAxis& axis : windows.used()) {
    unreached.push_back(given.transposed ? 0
                                         : axis.in + axis.after - 1 -
                                               axis.Source(axis.out - 1, axis.kernel - 1));
  }
  Operand whole = apply::Convolution(InDType(given.grad_output, dtype), given.weight, nullptr,
                                     given.stride, given.padding, given.dilation, !given.transposed,
                                     unreached, given.groups, 0);
  // An `outputPadding` of a stride or more leaves room for windows that no input has.
  if (whole.rank() == given.input.rank()) whole.shape = given.input.shape;
  return whole;
}

}  // namespace

Status PlanConvolutionBackward(Planner& plan, const ConvolutionBackwardArguments& given) {
  const auto& [grad, input, weight, bias_sizes, stride, padding, dilation, transposed,
               output_padding, groups, mask, math, dx, dweight, dbias] = given;
  LayerGradients out = {dx, dweight, dbias};
  Windows windows;
  Dims shape;
  FOOTHILL_TRY(CheckCubeMathType(math));
  FOOTHILL_TRY(out.Choose(mask));
  FOOTHILL_TRY(ResolveConvolution(input, weight,
                                  {stride, padding, dilation, transposed, output_padding, groups},
                                  windows, shape));
  FOOTHILL_TRY(CheckShape(grad, shape));
  const DType dtype = Promote(input.dtype, weight.dtype);
  if (out.input != nullptr)
    FOOTHILL_TRY(plan.Store(InputGradient(given, windows, dtype), *out.input));
  if (out.weight != nullptr)
    FOOTHILL_TRY(StoreWeightGradient(plan, given, windows, dtype, *out.weight));
  if (out.bias == nullptr) return {};
  return plan.Store(InShape(SumOver(InDType(grad, dtype), ~AxesBetween(1, 2)), {shape[1]}),
                    *out.bias);
}

}  // namespace foothill::ops
