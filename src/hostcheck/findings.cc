#include "hostcheck/findings.h"

#include <cstdio>

#include "foothill/foothill.h"

namespace foothill::hostcheck {

Status Findings::Error(const Finding& finding) {
  Print("error", finding);
  return InvalidParam("error[{}]: {}{}{}", finding.name, finding.title,
                      finding.place.empty() ? "" : ": ", finding.place);
}

void Findings::Print(const char* severity, const Finding& finding) {
  std::string parties;
  for (const auto& [role, site] : finding.parties) {
    parties += fmt::format("  {:<9}  {}\n", role, site.ToString());
  }
  if (!shown_.insert(finding.name + parties).second) {
    ++folded_;
    return;
  }
  const auto line = [](const char* label, const std::string& text) {
    return text.empty() ? "" : fmt::format("  {}{}\n", label, text);
  };
  const std::string text = fmt::format("{}[{}]: {}\n{}{}{}{}", severity, finding.name,
                                       finding.title, line("", finding.place), parties,
                                       line("note: ", finding.note), line("help: ", finding.help));
  foothillOnReport(finding.name);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

void Findings::PrintFolded() const {
  if (folded_ == 0) return;
  std::fputs(fmt::format("{} more report{} from the same calls {} left out\n", folded_,
                         folded_ == 1 ? "" : "s", folded_ == 1 ? "is" : "are")
                 .c_str(),
             stderr);
}

}  // namespace foothill::hostcheck
