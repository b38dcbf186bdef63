// What the operators that only write their output share.
#pragma once

#include <functional>

#include "engine/call.h"

namespace foothill::ops {

/// Makes `write` the operator's solution for each of its dtypes. Returns true.
bool RegisterWriter(const Operator& op, void (*write)(const Call&));

/// For an integer attribute.
Status CheckNotNegative(const Attribute& size);

inline constexpr int64_t kSequenceBlock = 512;

/// Gives the values at indices `first` and on: at most kSequenceBlock, packed.
using Generator = std::function<void(int64_t first, int64_t count, void* values)>;

/// Fills `call.out` in row-major order with values of `dtype`, converted. Uses threads.
void WriteSequence(const Call& call, DType dtype, const Generator& generate);

}  // namespace foothill::ops
