// Updates of a table by any rule, in any dtype.
#pragma once

#include "ops/index/transfer.h"

namespace foothill::ops {

struct Combination {
  Update update = Update::kOverwrite;
  bool includes_self = true;      // Or else an element that is reached starts afresh.
  Scalar factor = Scalar::Of(1);  // Of the values.
};

/// UpdateSelected for every kind of update. Half types combine in FLOAT and round once. The time
/// grows with the number of values, whatever the size of the table.
void Combine(const Selection& selection, const Combination& how, const View& values);

}  // namespace foothill::ops
