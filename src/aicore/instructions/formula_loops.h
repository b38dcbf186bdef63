#pragma once

#include "aicore/instructions/formulas.h"
#include "simd/target.h"

namespace foothill::aicore {

/// Every type is computed in one of these.
inline constexpr std::array kComputeTypes = {Type::kFloat, Type::kDouble, Type::kInt32,
                                             Type::kInt64};

/// What is compiled for each instruction set.
struct FormulaLoops {
  using Loop = void (*)(void* result, const void* a, const void* b, const void* c, int64_t count);

  /// By compute type. Null where a formula has no meaning for it.
  std::array<std::array<Loop, kFormulas>, kComputeTypes.size()> loops;
  OffsetSummary (*summarize)(const std::byte* offsets, int64_t count);
};

extern const PerTarget<FormulaLoops> kFormulaLoops;

}  // namespace foothill::aicore
