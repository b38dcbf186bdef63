#pragma once

#include <algorithm>
#include <vector>

#include "ops/linalg/each_matrix.h"
#include "ops/linalg/triangles.h"

namespace foothill::ops {

/// A copy of some matrices, as FactorLu leaves them.
template <class T>
struct LuBatch {
  /// Calls `then(index, factors, pivots)` on each, while it is in the cache.
  template <class Then>
  LuBatch(const View& matrices, const Then& then)
      : factors(matrices), all_pivots(factors.count() * RowsOf(matrices)) {
    ForEachMatrix(factors, [&](int64_t index) {
      int64_t* const pivots = all_pivots.data() + index * RowsOf(matrices);
      FactorLu(factors[index], pivots);
      then(index, factors[index], pivots);
    });
  }

  void Solve(int64_t index, const Dense<T>& x) const {
    const int64_t* const pivots = all_pivots.data() + index * x.rows;
    for (int64_t i = 0; i < x.rows; ++i) {
      if (pivots[i] != i) std::swap_ranges(x[i], x[i] + x.cols, x[pivots[i]]);
    }
    SolveTriangular(factors[index], {false, true}, x);
    SolveTriangular(factors[index], {true, false}, x);
  }

  DenseBatch<T> factors;
  std::vector<int64_t> all_pivots;
};

}  // namespace foothill::ops
