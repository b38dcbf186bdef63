#include "core/promotion.h"
#include "engine/array/compare.h"
#include "ops/reduce/declarations.h"

namespace foothill::ops {

Status PlanEqual(ArrayCall& call) {
  FOOTHILL_TRY(call.Expect(call["out"], {}, DType::kBool));
  const DType dtype = Promote(call["self"].dtype, call["other"].dtype);
  return call.Then([=](Tensors& t) {
    bool equal = t["self"].shape == t["other"].shape;
    if (equal) {
      const Array a = Array::Dense(t["self"], dtype);
      const Array b = Array::Dense(t["other"], dtype);
      equal = EqualityOf(dtype)(a.data, b.data, a.count());
    }
    Fill(t["out"], Scalar::Of(Bool{equal}));
  });
}

}  // namespace foothill::ops
