#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/operator_case.h"

namespace foothill::testing {

inline std::vector<std::string> Names(bool only_first_forms, bool only_elementwise) {
  std::vector<std::string> names;
  for (const catalog::EntryPoint& entry : catalog::EntryPoints()) {
    if (only_elementwise && CaseOf(entry.op).valid_call) continue;
    if (!only_first_forms || entry.is_first_form()) names.emplace_back(entry.name);
  }
  return names;
}

/// A suite whose parameter is the name of an entry point.
class EntryPointTest : public ::testing::TestWithParam<std::string> {
 public:
  static auto EveryEntryPoint() { return ::testing::ValuesIn(Names(false, false)); }

  // These two leave out what has no reference for single elements.
  static auto EveryForm() { return ::testing::ValuesIn(Names(false, true)); }
  static auto EveryOperator() { return ::testing::ValuesIn(Names(true, true)); }
  static std::string Label(const ::testing::TestParamInfo<std::string>& test) { return test.param; }

 protected:
  void SetUp() override {
    if (OnAiCore() && record_.kernel_dtypes.empty()) GTEST_SKIP();  // It would only repeat the CPU.
  }

  const catalog::EntryPoint& entry_ = Entry(GetParam());
  const OperatorCase& record_ = CaseOf(entry_.op);
};

}  // namespace foothill::testing
