#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace foothill {

/// Whether `count` packed and aligned values are all equal. NaN equals nothing, and -0 equals 0.
using Equality = bool (*)(const std::byte* a, const std::byte* b, int64_t count);

Equality EqualityOf(DType dtype);

}  // namespace foothill
