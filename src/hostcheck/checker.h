// The rules, on what is known of the program so far. It is not thread-safe.
#pragma once

#include "hostcheck/findings.h"
#include "hostcheck/ledger.h"

namespace foothill::hostcheck {

class Checker {
 public:
  Status Admit(const CallSite& site, std::optional<Stream> stream,
               std::span<const Access> accesses);
  Status CheckPlace(const CallSite& site, const Access& access);

  /// For `name`, which points into `allocation`.
  Status ReportFreed(const CallSite& site, const std::string& name, const Allocation& allocation);

  void ReportLeaks();

  Ledger ledger;
  StreamOrder order;
  Findings findings;

 private:
  bool WarnsOfOrder(const CallSite& site, std::optional<Stream> stream, const Access& access,
                    Allocation& allocation);
};

}  // namespace foothill::hostcheck
