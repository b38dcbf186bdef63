// What `foothill build` must learn from an operator's host code before it can compile the kernel.
// It defines FOOTHILL_DESCRIBE, so that tiling structs and template selections note themselves.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

namespace foothill::model {

struct HostFacts {
  struct Field {
    std::string type;
    std::string name;
    int64_t count;  // 0 unless it is an array.
  };

  struct Struct {
    std::string name;
    std::vector<Field> fields;
  };

  /// The template arguments of each tiling key.
  using Instances = std::map<uint64_t, std::vector<uint64_t>>;

  [[gnu::visibility("hidden")]] static HostFacts& Get() {
    static HostFacts facts;
    return facts;
  }

  /// As a kernel can name it, which an alias of the host's it cannot.
  template <class T>
  static std::string TypeName(const char* spelling) {
    if constexpr (std::is_enum_v<T>) {
      return TypeName<std::underlying_type_t<T>>(spelling);
    } else if constexpr (std::is_same_v<T, bool>) {
      return "bool";
    } else if constexpr (std::is_integral_v<T>) {
      return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
    } else if constexpr (std::is_floating_point_v<T>) {
      return sizeof(T) == sizeof(float) ? "float" : "double";
    } else {
      const std::string name = spelling;
      return name.substr(name.rfind(':') + 1);
    }
  }

  bool AddStruct(const char* name) {
    structs.push_back({name, {}});
    return true;
  }

  template <class T>
  bool AddField(const char* owner, const char* type, const char* name, int64_t count) {
    for (auto found = structs.rbegin(); found != structs.rend(); ++found) {
      if (found->name != owner) continue;
      found->fields.push_back({TypeName<T>(type), name, count});
      break;
    }
    return true;
  }

  std::vector<Struct> structs;
  std::map<std::string, std::string> struct_of_operator;
  std::map<std::string, Instances> instances_of_operator;
};

}  // namespace foothill::model
