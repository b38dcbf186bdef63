#pragma once

#include "../graph/tensor.h"
#include "../graph/utils/type_utils.h"
#include "op_def.h"
#include "op_impl_registry.h"

#define OP_ADD(name, ...)          \
  FOOTHILL_ONLY_ONE(OP_ADD_##name) \
  [[maybe_unused]] static const bool foothill_defined_##name = (name(#name), true)
