// What a reduction's values can become on their way to its kernel, a few thousand at a time.
#pragma once

#include <span>

#include "core/view.h"

namespace foothill::ops {

struct Mapping {
  DType from;
  DType to;

  /// `values` and `mapped` are matrices of one shape, with packed rows. `centers` are doubles that
  /// broadcast to it, if the reduction has any.
  void (*apply)(const View& values, const View& centers, double factor, const View& mapped);
  double factor = 1;
};

/// x `factor`, in double precision, for values of a floating or complex `dtype`.
Mapping Scaling(DType dtype, double factor);

/// |x `factor`|, of complex values.
Mapping Magnitudes(double factor = 1);

/// exp(x - center), in FLOAT or DOUBLE.
Mapping Exponentials(DType dtype);

/// x - center, or its square, for 64-bit integers. The centers have the bits of that dtype.
Mapping IntegerDeviations(DType dtype, bool squares);

/// Any number of doubles have a finite sum once they are multiplied by this.
inline constexpr double kSumScale = 0x1p-64;

/// Replaces the sums that are not finite by those of the same terms times kSumScale.
void MendSums(std::span<double> sums, std::span<const double> scaled);

}  // namespace foothill::ops
