// For UnaryFunction::in_double: the circular functions of a value that a float holds, to a few ULP
// of a double. The C library's own reduction of a huge angle would take most of a sweep's time.
#pragma once

namespace foothill::testing {

double SinOfFloat(double x);
double CosOfFloat(double x);
double TanOfFloat(double x);

}  // namespace foothill::testing
