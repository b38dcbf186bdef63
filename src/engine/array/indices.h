#pragma once

#include "core/status.h"
#include "engine/array/tensors.h"

namespace foothill {

enum class Negatives : bool { kRefused, kFromEnd };

/// `index` as aligned INT64 values in [0, size), at any strides. The first that is out of range is
/// an error, which gives its value and position.
Status ReadIndices(const NamedView& index, int64_t size, Negatives negatives, Array& indices);

/// The indices of the element at a row-major position.
Dims Unravel(int64_t position, const Dims& shape);

}  // namespace foothill
