// Calls of the array operators, whose results the library describes.
#pragma once

#include "native/errors.h"

namespace foothill::python {

void BindArrayCalls(nb::module_& module);

}  // namespace foothill::python
