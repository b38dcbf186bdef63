// Products of vectors and matrices.
#include "core/promotion.h"
#include "ops/linalg/batches.h"
#include "ops/linalg/declarations.h"
#include "ops/linalg/multiply.h"

namespace foothill::ops {
namespace {

View AsLeftFactor(const View& view) {
  return view.rank() < 2 ? view.AtLeast1D().WithAxis(0) : view;
}
View AsRightFactor(const View& view) {
  return view.rank() < 2 ? view.AtLeast1D().WithAxis(1) : view;
}

/// `other` is the key of the right factor.
Status PlanMatrixProduct(ArrayCall& call, const char* other, int least_rank, int most_rank) {
  const NamedView& self = call["self"];
  const NamedView& second = call[other];
  for (const NamedView* factor : {&self, &second}) {
    FOOTHILL_TRY(CheckRank(*factor, least_rank, most_rank));
    FOOTHILL_TRY(CheckBlasSizes(*factor));
  }
  const Scalar* math = call.FindNumber("cubeMathType");
  if (math != nullptr && (math->integer() < 0 || math->integer() > 4)) {
    return InvalidParam("`cubeMathType` must be 0 to 4, but is {}", math->integer());
  }
  const View a = AsLeftFactor(self);
  const View b = AsRightFactor(second);
  if (a.shape.back() != b.shape[b.rank() - 2]) {
    return InvalidParam("{} must have as many columns as {} has rows, but they have {} and {}",
                        self.Describe(), second.Describe(), a.shape.back(), b.shape[b.rank() - 2]);
  }
  const std::optional<Dims> batch = Broadcast(BatchOf(a), BatchOf(b));
  if (!batch) {
    return InvalidParam("{} and {} must broadcast before their last two axes", self.Describe(),
                        second.Describe());
  }
  const Dims as_matrices = Joined(*batch, {a.shape[a.rank() - 2], b.shape.back()});
  Dims shape = as_matrices;
  if (self.rank() < 2) shape.erase(batch->size());
  if (second.rank() < 2) shape.erase(shape.size() - 1);
  FOOTHILL_TRY(call.Expect(call["out"], shape, Promote(self.dtype, second.dtype)));
  return call.Then([=](Tensors& t) -> Status {
    const Blas* blas = nullptr;
    FOOTHILL_TRY(LoadBlas(blas));
    MultiplyMatrices(*blas, AsLeftFactor(t["self"]), AsRightFactor(t[other]),
                     t["out"].Reshaped(as_matrices));
    return {};
  });
}

}  // namespace

Status PlanMatmul(ArrayCall& call) { return PlanMatrixProduct(call, "mat2", 1, kMaxRank); }
Status PlanMm(ArrayCall& call) { return PlanMatrixProduct(call, "mat2", 2, 2); }
Status PlanDot(ArrayCall& call) { return PlanMatrixProduct(call, "tensor", 0, 1); }

}  // namespace foothill::ops
