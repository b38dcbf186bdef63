#pragma once

#include "native/errors.h"

namespace foothill::python {

/// Adds the class Recorder, and bind_recorder. See the stub.
void BindRecorder(nb::module_& module);

}  // namespace foothill::python
