// Einsum multiplies its operands two at a time, and makes each step one batch of matrix products.
#include "engine/plan.h"
#include "ops/arithmetic/declarations.h"
#include "ops/linalg/batches.h"
#include "ops/linalg/contraction_order.h"
#include "ops/linalg/declarations.h"
#include "ops/linalg/multiply.h"
#include "ops/reduce/reduction.h"

namespace foothill::ops {
namespace {

Dims InOrder(const LabelSet& set) {
  Dims labels;
  for (int label = 0; label < kLabelCount; ++label) {
    if (set[label]) labels.push_back(label);
  }
  return labels;
}

/// An operand, or a partial result.
struct Term {
  LabelSet Set() const { return VaryingLabels(labels, values.shape); }

  Array values;
  Dims labels;
};

class Contraction {
 public:
  /// Partial results have `dtype`.
  Contraction(const Blas& blas, const Equation& equation, DType dtype)
      : blas_(blas), equation_(equation), dtype_(dtype) {}

  /// With an axis for each of `order`. It repeats along those that it lacks, and axes that share
  /// a label become their diagonal.
  View Arranged(const Term& term, const Dims& order) const {
    View view{term.values.data, term.values.dtype, equation_.ShapeOf(order), {}};
    for (const int64_t label : order) {
      int64_t& stride = view.strides.emplace_back(0);
      for (int axis = 0; axis < term.labels.size(); ++axis) {
        if (term.labels[axis] == label)
          stride += term.values.BroadcastStride(axis, term.labels.size());
      }
    }
    return view;
  }

  /// Sums along the labels that are not `needed`.
  void Reduce(Term& term, const LabelSet& needed) const {
    if ((term.Set() & ~needed).none()) return;
    const Dims kept = InOrder(term.Set() & needed);
    const Dims order = Joined(kept, InOrder(term.Set() & ~needed));
    AxisSet summed;
    for (int axis = kept.size(); axis < order.size(); ++axis) summed.set(axis);
    Term sums{Array(dtype_, equation_.ShapeOf(kept)), kept};
    if (sums.values.count() > 0) {
      const Reduction reduction(Arranged(term, order), summed);
      reduction.Store(reduction.Sums(), sums.values);
    }
    term = std::move(sums);
  }

  /// Multiplies `a` by `b`, and sums along the labels that are not `needed`, which both must have.
  /// The last product is given `out`, where it goes if the layout suits.
  Status Join(Term& a, const Term& b, const LabelSet& needed, const Term* out) const {
    const Dims batch = InOrder(a.Set() & b.Set() & needed);
    const Dims summed = InOrder(a.Set() & b.Set() & ~needed);
    const Dims rows = InOrder(a.Set() & ~b.Set());
    const Dims cols = InOrder(b.Set() & ~a.Set());
    const Dims labels =
        out != nullptr && summed.empty() ? out->labels : Joined(Joined(batch, rows), cols);
    Term result{out != nullptr ? Array::StandIn(Arranged(*out, labels), dtype_)
                               : Array(dtype_, equation_.ShapeOf(labels)),
                labels};
    if (summed.empty()) {
      // Mul would round the product of two half types.
      const Array left = Array::Typed(Arranged(a, labels), dtype_);
      FOOTHILL_TRY(MultiplyElements(left, Arranged(b, labels), result.values));
    } else {
      const Dims shape{Count(batch), Count(rows), Count(cols)};
      if (std::max({shape[1], shape[2], Count(summed)}) > kMaxBlasSize) {
        return InvalidParam(
            "`equation` must lead to matrices of at most {} rows and columns, but "
            "leads to {} by {} times {} by {}",
            kMaxBlasSize, shape[1], Count(summed), Count(summed), shape[2]);
      }
      MultiplyMatrices(blas_, AsMatrices(a, batch, rows, summed),
                       AsMatrices(b, batch, summed, cols), result.values.Reshaped(shape));
    }
    a = std::move(result);
    return {};
  }

 private:
  int64_t Count(const Dims& labels) const { return SaturatedCount(equation_.ShapeOf(labels)); }

  Array AsMatrices(const Term& term, const Dims& batch, const Dims& rows, const Dims& cols) const {
    const View by_columns = Arranged(term, Joined(Joined(batch, cols), rows));
    const bool transposed = by_columns.IsContiguous();
    Array matrices = Array::Dense(
        transposed ? by_columns : Arranged(term, Joined(Joined(batch, rows), cols)), dtype_);
    matrices.Show(transposed
                      ? Transposed(matrices.Reshaped({Count(batch), Count(cols), Count(rows)}))
                      : matrices.Reshaped({Count(batch), Count(rows), Count(cols)}));
    return matrices;
  }

  static Status MultiplyElements(const View& a, const View& b, const View& out) {
    Plan plan(kMul);
    plan.call().inputs.emplace_back("self").view = a;
    plan.call().inputs.emplace_back("other").view = b;
    plan.call().out_name = "out";
    plan.call().out = out;
    FOOTHILL_TRY(plan.Prepare(Engine::kCpu));
    return plan.Run();
  }

  const Blas& blas_;
  const Equation& equation_;
  DType dtype_;
};

Status Contract(const Equation& equation, const ContractionOrder& order, Tensors& t) {
  const Blas* blas = nullptr;
  FOOTHILL_TRY(LoadBlas(blas));
  const DType dtype = t["out"].dtype;
  const Term out{Array::Typed(t["out"], dtype), equation.output};
  const Contraction contraction(*blas, equation, Widened(dtype));
  const std::span<const NamedView> operands = t.List("tensors");
  std::vector<std::optional<Term>> products(operands.size());
  // An operand is converted only when its turn comes, so that few copies exist at once.
  const auto take = [&](int i) {
    if (products[i]) return std::exchange(products[i], std::nullopt).value();
    Term term{Array::Typed(operands[i], dtype), equation.inputs[i]};
    contraction.Reduce(term, order.kept[i]);
    return term;
  };
  for (const ContractionOrder::Step& step : order.steps) {
    Term term = take(step.a);
    const bool is_last = &step == &order.steps.back();
    FOOTHILL_TRY(contraction.Join(term, take(step.b), step.kept, is_last ? &out : nullptr));
    products[step.a] = std::move(term);
  }
  const Term total = take(0);
  CopyView(contraction.Arranged(total, equation.output), out.values);
  return {};
}

}  // namespace

Status PlanEinsum(ArrayCall& call) {
  std::span<const NamedView> operands;
  Equation equation;
  ContractionOrder order;
  FOOTHILL_TRY(ResolveList(call, "tensors", operands));
  FOOTHILL_TRY(ParseEquation(call.text, operands, equation));
  FOOTHILL_TRY(ChooseOrder(equation, operands, order));
  FOOTHILL_TRY(call.Expect(call["out"], equation.ShapeOf(equation.output), CommonDType(operands),
                           Layout::kAnyStrides));
  return call.Then([=](Tensors& t) { return Contract(equation, order, t); });
}

}  // namespace foothill::ops
