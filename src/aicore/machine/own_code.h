// A kernel that loops without calling the model never looks at the interrupt flag. A signal handler
// may jump out of it, but only while it is in its own code, where the library holds no lock.
#pragma once

#include "aicore/machine/core.h"

namespace foothill::aicore {

/// False if the launch is interrupted already.
bool EnterOwnCode(const Core& core);
void LeaveOwnCode(const Core& core);

/// See model::LeaveKernel.
void JumpOutOfOwnCode(int signal);

}  // namespace foothill::aicore
