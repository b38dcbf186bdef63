#pragma once

#include <nlohmann/json.hpp>

namespace foothill {

using Json = nlohmann::json;

/// On one line. Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
inline std::string JsonText(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace foothill
