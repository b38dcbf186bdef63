#pragma once

#include "engine/fusion/program.h"
#include "engine/fusion/schedule.h"

namespace foothill {

/// The program of a fused sweep, and the work that it does for each element.
struct CompiledSweep {
  Program program;
  int cost = 0;
};

/// Null if the sweep would keep too many values alive at once.
std::unique_ptr<CompiledSweep> Compile(const Dataflow& flow, const Schedule& schedule,
                                       const Sweep& sweep);

/// The same for a sweep of one result, which it adds up in place of storing it. See
/// Program::AddSum. Null if that cannot be generated.
std::unique_ptr<CompiledSweep> CompileSum(const Dataflow& flow, const Schedule& schedule,
                                          const Sweep& sweep);

}  // namespace foothill
