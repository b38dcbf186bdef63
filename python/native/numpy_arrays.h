#pragma once

#include "native/operand.h"

namespace foothill::python {

void ImportNumPy();

/// Subclasses do not count.
bool IsNumPyArray(PyObject* object);
bool IsNumPyDType(PyObject* object);

/// False if the library cannot read the array where it lies.
bool ReadNumPyArray(Operand& operand);

/// False unless it is a scalar of one of NumPy's own dtypes that the library has.
bool ReadNumPyScalar(Operand& operand);

nb::object NewNumPyArray(Layout& layout);

nb::object ToNumPyScalarIfRankZero(nb::object array);

}  // namespace foothill::python
