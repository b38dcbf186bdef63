#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/inline_vector.h"

namespace foothill {

inline constexpr int kMaxRank = 8;

/// A shape, or its strides.
using Dims = InlineVector<int64_t, kMaxRank>;

inline int64_t ElementCount(const Dims& shape) {
  uint64_t count = 1;  // Unsigned, since the other sizes of an empty shape may overflow.
  for (const int64_t size : shape) count *= static_cast<uint64_t>(size);
  return static_cast<int64_t>(count);
}

/// Row-major strides, in elements.
Dims ContiguousStrides(const Dims& shape);

/// NumPy's broadcast of two shapes, if there is one.
std::optional<Dims> Broadcast(const Dims& a, const Dims& b);

/// "[2, 3]".
std::string ToString(std::span<const int64_t> dims);

}  // namespace foothill
