#include "engine/complex_function.h"
#include "ops/roots/declarations.h"

namespace foothill::ops {
namespace {

/// Division alone would give a zero part either sign.
ComplexDouble InverseRoot(ComplexDouble z) {
  const ComplexDouble inverse = 1.0 / std::sqrt(z);
  return {std::abs(inverse.real()), std::copysign(inverse.imag(), -z.imag())};
}

}  // namespace

FOOTHILL_REGISTER_COMPLEX(kSqrt, std::sqrt(z));
FOOTHILL_REGISTER_COMPLEX(kRsqrt, InverseRoot(z));

}  // namespace foothill::ops
