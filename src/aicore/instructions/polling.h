// Loops that wait for memory to change: they let the other cores run, and end if it never will.
#pragma once

#include "aicore/instructions/instruction.h"

namespace foothill::aicore {

/// For every instruction, as it issues.
void WatchForEndlessLoop(Instruction& instruction);

/// The instruction looks at this address of global memory.
void NotePoll(Instruction& instruction, int64_t place);

}  // namespace foothill::aicore
