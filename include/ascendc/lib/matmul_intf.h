// Vector kernels include this without using it. The model has no cube unit.
#pragma once

#include "kernel_operator.h"

namespace matmul {}
