// A __VEC_SCOPE__ is one piece of work for the vector pipe. It is believed to get copies of the
// scalars that it uses, so the code after it does not see what UpdateMask has subtracted.
#include "aicore/instructions/instruction.h"
#include "model/registers.h"

namespace foothill::model {
namespace {

using namespace aicore;

/// A variable of the scope itself is dead by now, but its place in the frame is still there. That
/// of a function which the scope has called is not: it lies below `stack`.
[[gnu::no_sanitize_address]] void Restore(const LoweredCount& count, uintptr_t stack) {
  const auto address = reinterpret_cast<uintptr_t>(count.variable);
  if (address >= count.stack && address < stack) return;
  if (*count.variable == count.after) *count.variable = count.before;
}

}  // namespace

void EnterVectorScope(Site site) {
  Execute("__VEC_SCOPE__", site, kVector, [](Instruction& instruction) {
    if (instruction.core.registers.open_scopes++ == 0) instruction.Issue({kVectorCycles});
  });
}

void LeaveVectorScope(Site site) {
  const auto stack = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  Execute("__VEC_SCOPE__", site, kVector, [&](Instruction& instruction) {
    RegisterState& registers = instruction.core.registers;
    if (--registers.open_scopes > 0) return;
    for (const LoweredCount& count : registers.lowered) Restore(count, stack);
    registers.lowered.clear();
    registers.stored.clear();
  });
}

LaneMask TakeLanes(int size, uint32_t& count, Site site) {
  const auto stack = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  const uint32_t before = count;
  count -= std::min<uint32_t>(count, kRegisterBytes / size);
  Execute("UpdateMask", site, kVector, [&](Instruction& instruction) {
    RegisterState& registers = instruction.core.registers;
    if (registers.open_scopes == 0) return;
    const auto known = std::ranges::find(registers.lowered, &count, &LoweredCount::variable);
    if (known == registers.lowered.end()) {
      registers.lowered.push_back({&count, before, count, stack});
    } else {
      known->after = count;
    }
  });
  return LeadingLanes(size, before - count);
}

void OrderRegisterStores(Site site) {
  Execute("LocalMemBar", site, kVector,
          [](Instruction& instruction) { instruction.core.registers.stored.clear(); });
}

}  // namespace foothill::model
