// Long lines of one or two bytes a value are put in order by counting, since few values can differ.
#pragma once

#include "engine/array/array.h"
#include "ops/sort/lines.h"

namespace foothill::ops {

/// Whether counting `length` values of `dtype` pays for the table of counts.
bool IsCounted(DType dtype, int64_t length);

/// SortLines for vectors, and for places that are given.
void SortByCounting(const View& line, const Ranks& ranks, const View* values, const View* indices);

struct Tally {
  Array values;  // The distinct ones, in order. Each NaN is distinct.
  Array counts;
};

/// `inverse` is null, or gets the index of each element's value, in row-major order.
Tally TallyOf(const View& view, int64_t* inverse);

}  // namespace foothill::ops
