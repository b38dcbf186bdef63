#pragma once

#include <string>
#include <vector>

namespace foothill {

/// "a, b or c", with "or" as the `conjunction`.
std::string ListInWords(const std::vector<std::string>& items, const char* conjunction);

}  // namespace foothill
