// What these headers call in the library is private to one release.
#pragma once

#include <cstdint>

#include "foothill/release_mark.h"

namespace foothill::model {

/// The first member of whatever a launch hands to the library, which refuses another release's.
/// That works only while the functions that take such an object keep their signatures.
struct ReleaseMark {
  uint64_t value = FOOTHILL_RELEASE_MARK;
};

}  // namespace foothill::model
