#include "ops/composite/layer_gradients.h"

#include "engine/array/rules.h"

namespace foothill::ops {

Status LayerGradients::Choose(Integers mask, const char* weight_name, const char* bias_name) {
  if (mask.size() != 3) {
    return InvalidParam("`outputMask` must have 3 items, but has {}", mask.size());
  }
  const auto choose = [](Output*& out, const char* name, int64_t is_wanted) {
    if (is_wanted != 0) return CheckNotNull(out, name);
    return ExpectIfWanted(std::exchange(out, nullptr), name, false, {}, DType::kFloat);
  };
  FOOTHILL_TRY(choose(input, "gradInput", mask[0]));
  FOOTHILL_TRY(choose(weight, weight_name, mask[1]));
  return choose(bias, bias_name, mask[2]);
}

}  // namespace foothill::ops
