// For a tiling function that a device runs by itself. Here it runs on the host, like any other.
#pragma once

#include "op_impl_registry.h"

#define DEVICE_IMPL_OP_OPTILING(name) FOOTHILL_IMPLEMENT(device_tiling, name)
