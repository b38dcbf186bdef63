#pragma once

#include "native/errors.h"

namespace foothill::python {

/// Adds the class Fuser, and the functions that run a fused function's code. See the stub.
void BindFuser(nb::module_& module);

}  // namespace foothill::python
