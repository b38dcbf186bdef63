#pragma once

#include "aicore/instructions/instruction.h"

namespace foothill::aicore {

Report TakenBack(const Instruction& instruction, const char* operand, Site reset,
                 Severity severity);

/// Reports a buffer that Reset has taken back, or whose bytes a second TPipe has handed out.
void NoteUse(Instruction& instruction, const char* operand, uint32_t buffer);

}  // namespace foothill::aicore
