#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/status.h"
#include "hostcheck/call_site.h"

namespace foothill::hostcheck {

struct Finding {
  struct Party {
    const char* role;  // "read", "freed"...
    CallSite site;
  };

  /// To stderr, as the kernel checkers do.
  void Print() const;

  const char* name;
  std::string title;
  std::string place;
  std::vector<Party> parties;
  std::string note;
  std::string help;
  bool is_error = false;
};

/// Findings with one name and the same sites fold into the first.
class Findings {
 public:
  /// Returns the failure for the call.
  Status Error(Finding finding);
  void Warn(Finding finding);

  std::vector<Finding> TakeNew() { return std::exchange(new_, {}); }

  /// How many have folded in this process.
  int64_t Folded();

 private:
  std::set<std::pair<std::string, std::vector<CallSite>>> known_;
  std::vector<Finding> new_;
  std::map<pid_t, int64_t> folded_;  // A forked child does not count its parent's.
};

}  // namespace foothill::hostcheck
