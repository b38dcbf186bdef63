#pragma once

#include "engine/operator.h"

namespace foothill::ops {

/// The gradients that a layer's `outputMask` chooses from.
struct LayerGradients {
  /// Makes the others null.
  Status Choose(Integers mask, const char* weight_name = "gradWeight",
                const char* bias_name = "gradBias");

  Output* input;
  Output* weight;
  Output* bias;
};

}  // namespace foothill::ops
