#include "ops/trigonometric/op_kernel/trigonometric.h"

#include "opkit/host.h"

namespace ops {

using namespace foothill::opkit;

class Sin : public Definition {
 public:
  explicit Sin(const char* name)
      : Definition(name, {"x"}, FloatTypes(), "y", FloatTypes(),
                   ElementwiseTilingFunc<foothill::ops::kSinCosTemporaries>) {}
};
using Cos = Sin;

OP_ADD(Sin);
OP_ADD(Cos);

}  // namespace ops
