// A direct launch that leaves most of an allocation unwritten may be right: it may be one of
// several launches, or use a part of a pool. The mistake shows when the host fetches the rest.
#pragma once

#include <span>
#include <string>

#include "aicore/machine/reports.h"

namespace foothill::aicore {

/// `writer` is a call that stored into the allocation at `address`.
void NotePartialResult(int64_t address, const char* kernel, const Origin& writer);

/// For a copy to the host. Warns, once for each allocation, if it takes what was left unwritten.
void CheckCopiedResult(std::span<const std::byte> copied);

/// The first run of at least `least` bytes in `bytes` that have the mark of new memory, or none.
Range FreshRun(Range bytes, int64_t least);

Report UnwrittenOutput(std::string place);

}  // namespace foothill::aicore
