#pragma once

#include <cstdint>

namespace foothill {

/// angle = (4 k + quadrant) * pi/2 + high + low, with |high| <= pi/4.
struct ReducedDouble {
  double high;
  double low;
  int quadrant;
};

/// Payne and Hanek's reduction, for an `angle` of at least 1. Infinity gives NaN.
ReducedDouble ReduceHugeAngle(double angle);

}  // namespace foothill
