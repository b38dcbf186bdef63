#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace foothill::hostcheck {

/// A call of the C interface, and where the program made it.
class CallSite {
 public:
  /// Of the call that this thread is in.
  explicit CallSite(const char* function);

  /// "aclrtFree at ./app+0x12a4", which addr2line turns into a line. It takes the loader's lock.
  std::string ToString() const;

  std::strong_ordering operator<=>(const CallSite&) const = default;

 private:
  std::string function_;  // A copy, since a user's operator may be unloaded.
  uintptr_t address_;     // 0 if it is not known.
};

}  // namespace foothill::hostcheck
