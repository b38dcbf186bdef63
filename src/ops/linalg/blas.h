// The routines of OpenBLAS and LAPACKE. They are in a module beside the library, which is loaded on
// first use. None of them throws.
#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace foothill {
class Status;
}

namespace foothill::ops {

/// Of a matrix's sizes and strides.
inline constexpr int64_t kMaxBlasSize = INT32_MAX;

/// Row-major, or column-major if `transposed`.
struct BlasMatrix {
  const void* data;
  bool transposed;
  int stride;
};

/// Packed and column-major, of DOUBLE or COMPLEX128.
struct LapackMatrix {
  void* data;
  bool is_complex;
  int rows;
  int cols;
};

/// Room for the QR routines: an element in `factors` for each reflection, and `size` in `work`.
struct Reflections {
  int count;
  void* factors;
  void* work;
  int size;
};

struct Blas {
  void (*use_threads)(int count);

  /// c = a b, packed and row-major, in FLOAT, DOUBLE or their complex dtypes. No size is 0.
  void (*multiply)(DType dtype, int m, int n, int k, BlasMatrix a, BlasMatrix b, void* c);

  void (*factor_lu)(LapackMatrix a, int* pivots);
  void (*solve)(LapackMatrix lu, const int* pivots, void* square);
  void (*factor_qr)(LapackMatrix a, Reflections reflections);
  void (*form_q)(LapackMatrix a, Reflections reflections);
};

/// Also tells OpenBLAS how many threads the settings allow now.
Status LoadBlas(const Blas*& blas);

}  // namespace foothill::ops
