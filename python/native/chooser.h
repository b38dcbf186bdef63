#pragma once

#include "native/errors.h"

namespace foothill::python {

/// Adds the class Chooser. See the stub.
void BindChooser(nb::module_& module);

}  // namespace foothill::python
