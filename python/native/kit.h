#pragma once

#include "native/errors.h"

namespace foothill::python {

/// The functions that run users' operators and kernels.
void BindKit(nb::module_& module);

}  // namespace foothill::python
