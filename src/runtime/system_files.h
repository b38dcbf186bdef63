// Numbers in the files of /proc and /sys. Each function gives 0 if there is none.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

namespace foothill {

/// The number that starts word `index` of a file.
inline int64_t ReadNumber(const std::string& path, int index = 0) {
  std::ifstream file(path);
  int64_t number = 0;
  while (index-- >= 0 && file >> number) {
  }
  return file.fail() ? 0 : number;
}

/// The number after the word `key`.
inline int64_t ReadField(const std::string& path, const char* key) {
  std::ifstream file(path);
  int64_t number = 0;
  for (std::string word; file >> word;) {
    if (word == key && file >> number) break;
  }
  return number;
}

}  // namespace foothill
