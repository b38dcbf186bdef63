#pragma once

#include "engine/fusion/program.h"
#include "engine/fusion/schedule.h"

namespace foothill {

/// The program of a fused pass, and the work that it does for each element.
struct CompiledPass {
  Program program;
  int cost = 0;
};

/// Null if the pass would keep too many values alive at once.
std::unique_ptr<CompiledPass> Compile(const Expression& expression, const Schedule& schedule,
                                      const Pass& pass);

}  // namespace foothill
