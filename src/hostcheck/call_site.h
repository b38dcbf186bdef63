#pragma once

#include <string>

namespace foothill::hostcheck {

/// A call of the C interface, and where the program made it.
class CallSite {
 public:
  /// Of the call that this thread is in.
  explicit CallSite(const char* function);

  /// "aclrtFree at ./app+0x12a4", which addr2line turns into a line.
  std::string ToString() const;

 private:
  static constexpr int kMostFrames = 16;

  std::string function_;  // A copy, since a user's operator may be unloaded.
  void* frames_[kMostFrames];
  int depth_;
};

}  // namespace foothill::hostcheck
