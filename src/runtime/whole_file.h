// A file that appears whole or not at all. A link is followed, and a device or a pipe is written
// directly.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace foothill {

std::error_code WriteWholeFile(const std::string& path, std::string_view text);

/// Whether that is likely to succeed. It changes nothing.
std::error_code CheckFileWritable(const std::string& path);

}  // namespace foothill
