#pragma once

#include <set>
#include <vector>

#include "core/status.h"
#include "hostcheck/call_site.h"

namespace foothill::hostcheck {

struct Finding {
  struct Party {
    const char* role;  // "read", "freed"...
    CallSite site;
  };

  const char* name;
  std::string title;
  std::string place;
  std::vector<Party> parties;
  std::string note;
  std::string help;
};

/// Prints to stderr, as the kernel checkers do. Findings with one name and the same sites fold into
/// the first.
class Findings {
 public:
  /// Returns the failure for the call.
  Status Error(const Finding& finding);
  void Warn(const Finding& finding) { Print("warning", finding); }

  void PrintFolded() const;

 private:
  void Print(const char* severity, const Finding& finding);

  std::set<std::string> shown_;
  int64_t folded_ = 0;
};

}  // namespace foothill::hostcheck
