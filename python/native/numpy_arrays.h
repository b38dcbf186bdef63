#pragma once

#include "native/operand.h"

namespace foothill::python {

void ImportNumPy();

/// Subclasses do not count.
bool IsNumPyArray(PyObject* object);
bool IsNumPyDType(PyObject* object);

/// False if the library cannot read the array where it lies.
bool ReadNumPyArray(Operand& operand);

nb::object NewNumPyArray(Layout& layout);

/// The element of an array of rank 0.
nb::object ToNumPyScalar(nb::object array);

}  // namespace foothill::python
