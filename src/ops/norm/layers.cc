// The norm layers of neural networks.
#include "ops/norm/layers.h"

#include "engine/array/blocks.h"
#include "ops/arithmetic/operators.h"
#include "ops/composite/checks.h"
#include "ops/norm/declarations.h"
#include "ops/norm/normalize.h"

namespace foothill::ops {
namespace {

struct NormTensors {
  const Operand& self;
  const Operand* weight;
  const Operand* bias;
  Output& out;
  Output* mean;
  Output* rstd;
};

/// Each of the `rows` is a run of row-major positions.
Status AddNormStep(Planner& plan, const NormTensors& tensors, const RowNorm& form, int64_t rows) {
  const auto& [input, weight, bias, output, mean, rstd] = tensors;
  FOOTHILL_TRY(output.Expect(input.shape, input.dtype, Layout::kAnyStrides));
  const auto work = [=](const View& self, const View* weights, const View* biases, const View& out,
                        const View* means, const View* rstds) {
    const DType dtype = Widened(self.dtype);
    const auto dense = [&](const View* view) {
      return view != nullptr ? Array::Dense(*view, dtype) : Array();
    };
    const Array affine[] = {dense(weights), dense(biases)};
    RowNorm norm = form;
    norm.weights = affine[0].data;
    norm.biases = affine[1].data;
    norm.means = means != nullptr ? means->data : nullptr;
    norm.rstds = rstds != nullptr ? rstds->data : nullptr;
    const int64_t block_rows =
        std::max<int64_t>(kBlockElements / 2 / std::max<int64_t>(norm.length, 1), 1);
    const int threads = ThreadsForElements(self.count(), 4 * SizeOf(dtype));
    ForEachBlock(rows, block_rows, threads, [&](int64_t first, int64_t count) {
      const int64_t start = first * norm.length;
      const Array results = StandInForRange(out, start, count * norm.length, self.dtype);
      NormalizeRows(norm, DenseRange(self, start, count * norm.length, self.dtype), results, first,
                    count);
      WriteRange(results, out, start);
    });
  };
  return Using(plan, InPlace{input}, weight, bias, output, mean, rstd).Run(work);
}

/// They are found in the dtype that arithmetic on `self` is done in.
Status ExpectStatistics(const Operand& self, const Dims& shape,
                        std::initializer_list<Output*> outputs) {
  for (Output* out : outputs) {
    if (out != nullptr) FOOTHILL_TRY(out->Expect(shape, Widened(self.dtype)));
  }
  return {};
}

int64_t LengthOf(const Operand& self, const Dims& kept) {
  return self.count() == 0 ? 0 : self.count() / ElementCount(kept);
}

}  // namespace

Status ResolveLastAxes(const Operand& self, const char* name, Integers sizes, Dims& kept) {
  const auto count = std::ssize(sizes);
  if (count == 0 || count > self.rank() ||
      !std::equal(sizes.begin(), sizes.end(), self.shape.end() - count)) {
    return InvalidParam("{} must be the last sizes of {}, and at least one, but is {}", name,
                        self.Describe(), ToString(sizes));
  }
  kept = self.shape;
  std::fill(kept.end() - count, kept.end(), 1);
  return {};
}

Status CheckGroups(const Operand& self, const Dims& stated, int64_t groups) {
  FOOTHILL_TRY(CheckRank(self, 2, kMaxRank));
  const Dims sizes = {self.shape[0], self.shape[1],
                      SaturatedCount(Part(self.shape, 2, self.rank()))};
  if (stated != sizes) {
    return InvalidParam("`N`, `C` and `HxW` must be {}, for {}, but are {}", ToString(sizes),
                        self.Describe(), ToString(stated));
  }
  if (groups >= 1 && sizes[1] % groups == 0) return {};
  return InvalidParam("`group` must divide the {} channels, but is {}", sizes[1], groups);
}

Status PlanLayerNorm(Planner& plan, const LayerNormArguments& given) {
  const auto& [self, sizes, weight, bias, eps, out, mean, rstd] = given;
  Dims kept;
  FOOTHILL_TRY(ResolveLastAxes(self, "`normalizedShape`", sizes, kept));
  const int first = self.rank() - static_cast<int>(sizes.size());
  FOOTHILL_TRY(CheckShapes({weight, bias}, Part(self.shape, first, self.rank())));
  FOOTHILL_TRY(ExpectStatistics(self, kept, {mean, rstd}));
  return AddNormStep(plan, {self, weight, bias, out, mean, rstd}, {true, eps, LengthOf(self, kept)},
                     ElementCount(kept));
}

Status PlanGroupNorm(Planner& plan, const GroupNormArguments& given) {
  const auto& [self, gamma, beta, items, channels, area, groups, eps, out, mean, rstd] = given;
  FOOTHILL_TRY(CheckGroups(self, {items, channels, area}, groups));
  FOOTHILL_TRY(CheckShapes({gamma, beta}, {channels}));
  FOOTHILL_TRY(ExpectStatistics(self, {items, groups}, {mean, rstd}));
  // llama.cpp, which never reads them, lets the two overlap.
  if (mean != nullptr && rstd != nullptr) rstd->is_exclusive = false;
  const RowNorm form = {true, eps, LengthOf(self, {items, groups}), area, groups};
  return AddNormStep(plan, {self, gamma, beta, out, mean, rstd}, form,
                     SaturatedProduct(items, groups));
}

Status PlanRmsNorm(Planner& plan, const RmsNormArguments& given) {
  const auto& [self, gamma, eps, out, rstd] = given;
  Dims kept;
  FOOTHILL_TRY(ResolveLastAxes(self, "the shape of `gamma`", gamma.shape, kept));
  const bool has_own_shape =
      rstd != nullptr && !rstd->is_open && rstd->count() == SaturatedCount(kept);
  FOOTHILL_TRY(ExpectStatistics(self, has_own_shape ? rstd->shape : kept, {rstd}));
  return AddNormStep(plan, {self, &gamma, nullptr, out, nullptr, rstd},
                     {false, eps, LengthOf(self, kept)}, ElementCount(kept));
}

Status PlanAddRmsNorm(Planner& plan, const AddRmsNormArguments& given) {
  const auto& [x1, x2, gamma, eps, y_out, rstd, x_out] = given;
  FOOTHILL_TRY(CheckShape(x2, x1.shape));
  Operand sum = x1 + x2;
  sum.name = x1.name;
  FOOTHILL_TRY(plan.Store(sum, x_out));
  x_out.successor = &y_out;  // llama.cpp normalises in place a sum that it does not need.
  return PlanRmsNorm(plan, {sum, gamma, eps, y_out, rstd});
}

}  // namespace foothill::ops
