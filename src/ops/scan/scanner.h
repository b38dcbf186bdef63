// The kernels of running sums and products.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace foothill::ops {

/// Values and results have one dtype, and may be the same memory. A state has at most 16 bytes.
struct Scanner {
  DType dtype;

  /// Runs down `cols` packed columns at once, whose rows are `stride` elements apart. `states` is
  /// room for one for each.
  void (*columns)(const std::byte* in, std::byte* out, int64_t rows, int64_t cols, int64_t stride,
                  std::byte* states);

  /// Runs along packed values.
  void (*row)(const std::byte* in, std::byte* out, int64_t count);

  // A sum of floats goes in chunks instead, so that threads can share a row: a result is `carry`
  // plus the sum within the chunk. Each returns that of the whole chunk, in the same order.
  double (*chunk)(const std::byte* in, std::byte* out, int64_t count, double carry) = nullptr;
  double (*total)(const std::byte* in, std::byte* out, int64_t count, double carry) = nullptr;
};

/// For the instruction set in use. Its dtype holds every value of `dtype`, or their low 64 bits.
const Scanner& ScannerFor(bool multiplies, DType dtype);

}  // namespace foothill::ops
