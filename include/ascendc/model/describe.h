// The program that `foothill build` links to an operator's host code. It writes what that declares.
#pragma once

#include <fstream>

#include "host_facts.h"
#include "operator_record.h"

namespace foothill::model {

/// One fact a line, in words. A text is in hexadecimal, so that it is one word whatever it holds.
class Describer {
 public:
  explicit Describer(const char* path) : file_(path) { file_.precision(9); }

  bool WriteAll() {
    for (const auto& entry : OperatorRecords()) Write(entry.second);
    const HostFacts& facts = HostFacts::Get();
    for (const auto& [name, fields] : facts.structs) {
      Line("struct", name);
      for (const auto& field : fields) Line("field", field.type, field.name, field.count);
    }
    for (const auto& [op, name] : facts.struct_of_operator) Line("tiling", op, name);
    for (const auto& [op, instances] : facts.instances_of_operator) {
      for (const auto& [key, arguments] : instances) Line("instance", op, key, arguments);
    }
    return static_cast<bool>(file_.flush());
  }

 private:
  void Write(const OperatorRecord& op) {
    const Signature& signature = op.signature;
    Line("operator", signature.name, signature.has_columns, op.functions.tiling != nullptr,
         op.functions.infer_shape != nullptr);
    for (const auto& input : signature.inputs) Line("input", input.name, input.option, input.types);
    for (const auto& output : signature.outputs) {
      Line("output", output.name, output.option, output.types);
    }
    for (const auto& attribute : signature.attributes) {
      attribute.initial.Visit([&](const auto& value) {
        Line("attribute", attribute.name, attribute.option, attribute.initial.index(), value);
      });
    }
  }

  template <class... Words>
  void Line(const char* kind, const Words&... words) {
    file_ << '\n' << kind;
    (Word(words), ...);
  }

  template <class T>
  void Word(const T& number) {
    file_ << ' ' << number;
  }

  template <class T>
  void Word(const std::vector<T>& numbers) {
    for (const T& number : numbers) Word(number);
  }

  void Word(const std::string& text) {
    constexpr const char* kDigits = "0123456789abcdef";
    file_ << " x";
    for (const unsigned char byte : text) file_ << kDigits[byte >> 4] << kDigits[byte & 15];
  }

  std::ofstream file_;
};

}  // namespace foothill::model
