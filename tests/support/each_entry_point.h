#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/operator_case.h"

namespace foothill::testing {

inline std::vector<std::string> Names(bool only_first_forms) {
  std::vector<std::string> names;
  for (const catalog::EntryPoint& entry : catalog::EntryPoints()) {
    if (!only_first_forms || entry.is_first_form()) names.emplace_back(entry.name);
  }
  return names;
}

/// A suite whose parameter is the name of an entry point.
class EntryPointTest : public ::testing::TestWithParam<std::string> {
 public:
  static auto EveryForm() { return ::testing::ValuesIn(Names(false)); }
  static auto EveryOperator() { return ::testing::ValuesIn(Names(true)); }
  static std::string Label(const ::testing::TestParamInfo<std::string>& test) { return test.param; }

 protected:
  const catalog::EntryPoint& entry_ = Entry(GetParam());
  const OperatorCase& record_ = CaseOf(entry_.op);
};

}  // namespace foothill::testing
