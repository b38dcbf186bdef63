#include "core/text.h"

namespace foothill {

std::string ListInWords(const std::vector<std::string>& items, const char* conjunction) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : std::string(" ") + conjunction + " ";
    text += items[i];
  }
  return text;
}

}  // namespace foothill
