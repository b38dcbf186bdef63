#include "core/text.h"

#include <fmt/core.h>

namespace foothill {
namespace {

/// The length of the UTF-8 sequence of several bytes that `text` starts with, or 0.
size_t SequenceLength(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // These limits rule out overlong forms, surrogates and what lies past U+10FFFF.
  if (byte(1) < (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)) return 0;
  if (byte(1) > (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf)) return 0;
  for (size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto first = static_cast<uint8_t>(text[0]);
    const size_t length = first < 0x80 ? 1 : SequenceLength(text);
    if (length == 0 || first < 0x20 || first == '"' || first == '\\') {
      json += fmt::format("\\u{:04x}", length == 0 ? 0xfffd : first);
    } else {
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

std::string ListInWords(const std::vector<std::string>& items, const char* conjunction) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : std::string(" ") + conjunction + " ";
    text += items[i];
  }
  return text;
}

}  // namespace foothill
