// A user's function that loops without calling the library never looks at the interrupt flag. A
// signal handler may jump out of it, but only from its own code, where nothing holds a lock.
#pragma once

#include <csetjmp>

namespace foothill::aicore {

/// Only one call watches the flag, and its blocks take turns, so one thread at most is in there.
void EnterOwnCode(std::jmp_buf& exit);
void LeaveOwnCode();

/// See model::LeaveOwnCode.
bool JumpOutOfOwnCode(int signal, bool is_safe);

}  // namespace foothill::aicore
