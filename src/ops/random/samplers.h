// Turns random words into values. Value i of a call always comes from the same words of its stream.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "ops/random/philox.h"

namespace foothill::ops {

inline constexpr int kDrawSize = 512;

/// Values [first, first + count) of a stream. `first` is a multiple of kDrawSize, which `count`
/// does not exceed.
struct Draw {
  RandomStream stream;
  int64_t first;
  int count;
};

/// from + width u for u in [0, 1), which is then brought into [lowest, highest].
struct UniformRange {
  double from = 0;
  double width = 1;
  double lowest = 0;
  double highest = 1;
};

/// For FLOAT, with one word for each value, or DOUBLE, with two.
struct Sampler {
  void (*uniform)(const Draw& draw, const UniformRange& range, void* values);
  void (*normal)(const Draw& draw, double mean, double deviation, void* values);
};

/// For the instruction set in use.
const Sampler& SamplerFor(DType dtype);

}  // namespace foothill::ops
