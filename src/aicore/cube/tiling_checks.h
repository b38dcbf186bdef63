#pragma once

#include "aicore/instructions/instruction.h"
#include "model/matmul.h"

namespace foothill::aicore {

/// What a Matmul object gets from the host, which may have changed it after GetTiling. Stops the
/// core at a tile that no device could use, and warns of the rest.
void CheckTiling(Instruction& instruction, const model::MatmulSetup& setup);

}  // namespace foothill::aicore
