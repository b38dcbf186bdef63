// Linear systems and inverses.
#include <cfloat>
#include <cmath>

#include "core/promotion.h"
#include "ops/linalg/batches.h"
#include "ops/linalg/declarations.h"
#include "ops/linalg/each_matrix.h"
#include "ops/linalg/lu_batch.h"
#include "ops/linalg/triangles.h"

namespace foothill::ops {
namespace {

/// Whether some pivot is no larger than one rounding of the terms that cancelled to leave it. Which
/// singular matrices give exactly 0 depends on the CPU. Scaling rows or columns changes nothing.
template <class T>
bool IsSingular(const Dense<T>& lu) {
  const auto size = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
  for (int64_t i = 0; i < lu.rows; ++i) {
    double noise = 0;
    for (int64_t j = 0; j < i; ++j) noise += DBL_EPSILON * size(lu[i][j]) * size(lu[j][i]);
    if (size(lu[i][i]) <= noise && std::isfinite(noise)) return true;
  }
  return false;
}

View InBatchOf(const View& view, const View& model) {
  return view.BroadcastTo(Joined(BatchOf(model), {RowsOf(view), view.shape.back()}));
}

/// Systems that share a matrix are solved as one, whose right-hand sides stand side by side.
class Systems {
 public:
  Systems(const View& a, const View& out) : batch_(BatchOf(out)), matrices_(InBatchOf(a, out)) {
    for (int axis = batch_.size() - 1; axis >= 0; --axis) {
      shared_[axis] = batch_[axis] > 1 && matrices_.strides[axis] == 0;
      if (shared_[axis]) matrices_ = matrices_.At(axis, 0);
    }
  }

  /// Each once.
  const View& matrices() const { return matrices_; }

  /// Where matrix `number` of those first comes in the whole batch.
  int64_t PlaceOf(int64_t number) const {
    const Dims strides = ContiguousStrides(batch_);
    int64_t place = 0;
    for (int axis = batch_.size() - 1; axis >= 0; --axis) {
      if (shared_[axis]) continue;
      place += number % batch_[axis] * strides[axis];
      number /= batch_[axis];
    }
    return place;
  }

  /// A view for ForEachSubBatch.
  View Largest(const View& out) const {
    View largest = matrices_;
    const View own = Arranged(out);
    largest.shape.back() = std::max(RowsOf(out), WidthOf(own.shape));
    return largest;
  }

  /// Calls `solve(index, x)` on parts of the sides of each matrix in `box`, and writes them out.
  template <class T, class Solve>
  void SolveEach(const Box& box, const View& sides, const View& out, const Solve& solve) const {
    const View from = box.Of(Arranged(InBatchOf(sides, out)));
    const View to = box.Of(Arranged(out));
    const int64_t n = RowsOf(out);
    AxisSet whole;
    for (int axis = 0; axis < matrices_.rank() - 1; ++axis) whole.set(axis);
    const Slabs slabs(to.shape, std::max(kSubBatchElements, n * n), whole);
    for (int64_t i = 0; i < slabs.count(); ++i) {
      const Box slab = slabs[i];
      const DenseBatch<T> x(box.shape, n, WidthOf(slab.shape));
      View held = x.view();
      held.shape = slab.shape;
      held.strides = Joined(Part(held.strides, 0, matrices_.rank() - 1),
                            ContiguousStrides(ColumnAxes(slab.shape)));
      CopyView(slab.Of(from), held);
      ForEachMatrix(x, [&](int64_t index) { solve(index, x[index]); });
      CopyView(held, slab.Of(to));
    }
  }

 private:
  /// With the shared axes between the rows and the columns.
  View Arranged(View view) const {
    for (int axis = batch_.size() - 1, to = batch_.size(); axis >= 0; --axis) {
      if (shared_[axis]) view = view.Moved(axis, to--);
    }
    return view;
  }

  Dims ColumnAxes(const Dims& arranged) const {
    return Part(arranged, matrices_.rank() - 1, arranged.size());
  }
  int64_t WidthOf(const Dims& arranged) const { return ElementCount(ColumnAxes(arranged)); }

  Dims batch_;
  View matrices_;
  AxisSet shared_;
};

Status SolveSystems(const View& self, const View& sides, const View& out) {
  const Systems systems(self, out);
  const auto solve = [&]<class T>(T /*kind*/, const Box& box, std::vector<char>& refused,
                                  const View& results) {
    const LuBatch<T> lu(box.Of(systems.matrices()),
                        [&](int64_t index, const Dense<T>& factors, const int64_t* /*pivots*/) {
                          refused[index] = IsSingular(factors) ? 1 : 0;
                        });
    if (std::ranges::count(refused, 1) > 0) return;
    systems.SolveEach<T>(box, sides, results,
                         [&](int64_t index, const Dense<T>& x) { lu.Solve(index, x); });
  };
  const std::optional<int64_t> singular = ForAllOrNone(systems.Largest(out), out, solve);
  if (!singular) return {};
  return InvalidParam("`self` must have an inverse, but matrix {} of {} is singular",
                      systems.PlaceOf(*singular) + 1, ElementCount(BatchOf(out)));
}

Status Invert(const View& self, const View& out) {
  // Each row of the identity is a window on one row that is twice as long.
  const int64_t n = RowsOf(self);
  std::vector<double> row(2 * n + 1);
  row[n] = 1;
  const View identity = {reinterpret_cast<std::byte*>(&row[n]), DType::kDouble, {n, n}, {-1, 1}};
  return SolveSystems(self, identity, out);
}

void SolveTriangles(const View& a, Triangle triangle, const View& sides, const View& out) {
  const Systems systems(a, out);
  ForEachSubBatch(systems.Largest(out), out.dtype, [&]<class T>(T /*kind*/, const Box& box) {
    const DenseBatch<T> own(box.Of(systems.matrices()));
    systems.SolveEach<T>(box, sides, out, [&](int64_t index, const Dense<T>& x) {
      SolveTriangular(own[index], triangle, x);
    });
  });
}

Status ExpectSolutions(const Operand& a, const Operand& sides, Output& out) {
  FOOTHILL_TRY(CheckSquare(a));
  FOOTHILL_TRY(CheckMatrices(sides));
  Dims batch;
  FOOTHILL_TRY(ResolveBatch(a, sides, batch));
  return out.Expect(Joined(batch, {RowsOf(sides), sides.shape.back()}),
                    FloatingDType(Promote(a.dtype, sides.dtype), out));
}

}  // namespace

Status PlanInverse(Planner& plan, const InverseArguments& given) {
  FOOTHILL_TRY(CheckSquare(given.self));
  FOOTHILL_TRY(given.out.Expect(given.self.shape, FloatingDType(given.self.dtype, given.out)));
  return Using(plan, InPlace{given.self}, given.out).Run(Invert);
}

Status PlanLinalgSolve(Planner& plan, const LinalgSolveArguments& given) {
  FOOTHILL_TRY(ExpectSolutions(given.self, given.other, given.out));
  return Using(plan, given.self, given.other, given.out).Run(SolveSystems);
}

Status PlanTriangularSolve(Planner& plan, const TriangularSolveArguments& given) {
  const auto& [self, a, upper, transpose, unit, x_out, m_out] = given;
  FOOTHILL_TRY(ExpectSolutions(a, self, x_out));
  const Dims& solutions = x_out.need.shape;
  const View broadcast =
      a.BroadcastTo(Joined(Part(solutions, 0, solutions.size() - 1), {RowsOf(a)}));
  FOOTHILL_TRY(m_out.Expect(broadcast.shape, x_out.need.dtype));
  const Triangle triangle = {upper != transpose, unit};
  FOOTHILL_TRY(Using(plan, a.Showing(transpose ? Transposed(a) : View(a)), self, x_out)
                   .Run([=](const View& matrices, const View& sides, const View& out) {
                     SolveTriangles(matrices, triangle, sides, out);
                   }));
  plan.Copy(a.Showing(broadcast), m_out);
  return {};
}

}  // namespace foothill::ops
