// The kernels of reductions.
//
// The values of one result are cut into chunks of kChunk. In a chunk, value i goes to lane
// i % kLanes, each lane takes its values in turn, and the lanes are folded in halves; a chunk of
// kLanes values or fewer is a single lane. The chunks are folded in halves too. So the number of
// values alone fixes the order, whether they lie along a row or down a column.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace foothill::ops {

inline constexpr int kLanes = 32;
inline constexpr int64_t kChunk = 4096;

/// Rows of packed values. Either each row or each column has one center, state and index.
struct ReducedBlock {
  const std::byte* data;
  int64_t row_stride;  // In bytes.
  int64_t rows;
  int64_t cols;
  const double* centers;  // Null unless the reducer has a use for them.
  double parameter;
  std::byte* states;
  bool resumes;  // Columns go on from their states.
  int64_t* indices;
  int64_t first_index;
  const std::byte* begun;  // If the rows' first values are in lanes already, kLanes states each.
};

struct Reducer {
  DType input;
  DType state;
  int state_width;                       // Elements of that dtype in one state.
  void (*rows)(const ReducedBlock&);     // Each is a chunk.
  void (*columns)(const ReducedBlock&);  // Each is a lane.
  void (*merge)(std::byte* states, const std::byte* others, int64_t count);

  // The rest is for extremes, whose state is one of the values. The first two find where it is
  // first. Columns skip states that they do not have, so their blocks must come last to first.
  void (*locate_in_rows)(const ReducedBlock&) = nullptr;
  void (*locate_in_columns)(const ReducedBlock&) = nullptr;
  bool (*beats)(const std::byte* later, const std::byte* state) = nullptr;
  void (*merge_later)(std::byte* states, int64_t* indices, const std::byte* later,
                      const int64_t* later_indices, int64_t count) = nullptr;
};

enum class Measure : uint8_t {
  kSum,
  kNanSum,
  kProduct,
  kUnboundedProduct,  // Of floating or complex values. Each part of a state is an Unbounded.
  kMax,
  kMin,
  // These are of real values, in double precision.
  kDeviations,         // The sum of x - center.
  kSquaredDeviations,  // Of (x - center)^2.
  kSquares,
  kScaledSquares,  // Of (x center)^2.
  kPowers,         // Of (|x| / center)^parameter.
  kOnesApart,      // Complex: the sum of the values that are not 1, and the count of the ones.
  kMagnitudes,
  kNonzeros,
  kLargestMagnitude,
  kSmallestMagnitude,
};

/// For the instruction set in use. Its input holds every value of `dtype`, or their low 64 bits.
const Reducer& ReducerFor(Measure measure, DType dtype);

}  // namespace foothill::ops
