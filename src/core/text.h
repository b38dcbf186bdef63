#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foothill {

/// "a, b or c", with "or" as the `conjunction`.
std::string ListInWords(const std::vector<std::string>& items, const char* conjunction);

/// `text` in quotes, as JSON. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace foothill
