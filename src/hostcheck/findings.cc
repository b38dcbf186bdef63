#include "hostcheck/findings.h"

#include <unistd.h>

#include <cstdio>

#include "foothill/foothill.h"
#include "runtime/report.h"

namespace foothill::hostcheck {

void Finding::Print() const {
  std::string lines;
  for (const auto& [role, site] : parties) {
    lines += fmt::format("  {:<9}  {}\n", role, site.ToString());
  }
  const std::string text =
      ReportHeadline(is_error, name, title) + "\n" + ReportBody(place, lines, note, help);
  foothillOnReport(name);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

Status Findings::Error(Finding finding) {
  Status failure = InvalidParam("{}{}{}", ReportHeadline(true, finding.name, finding.title),
                                finding.place.empty() ? "" : ": ", finding.place);
  finding.is_error = true;
  Warn(std::move(finding));
  return failure;
}

void Findings::Warn(Finding finding) {
  std::vector<CallSite> sites;
  sites.reserve(finding.parties.size());
  for (const Finding::Party& party : finding.parties) sites.push_back(party.site);
  if (known_.emplace(finding.name, std::move(sites)).second) {
    new_.push_back(std::move(finding));
  } else {
    ++folded_[getpid()];
  }
}

int64_t Findings::Folded() { return folded_[getpid()]; }

}  // namespace foothill::hostcheck
