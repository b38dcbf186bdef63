#pragma once

#include "native/errors.h"

namespace foothill::python {

/// `kind(tape, slot)`.
nb::object MakeStandIn(nb::handle kind, nb::handle tape, Py_ssize_t slot);

/// Null unless `value` is a Recorder on that tape.
nb::handle SlotOn(nb::handle tape, nb::handle value);

/// Adds the class Recorder, and bind_recorder. See the stub.
void BindRecorder(nb::module_& module);

}  // namespace foothill::python
