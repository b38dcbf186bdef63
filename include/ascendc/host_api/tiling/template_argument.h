// Tiling keys that are made of a kernel's template arguments. Each argument takes the next bits of
// the key, from the lowest: an unsigned one its place among the declared values, the others their
// own value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../../model/host_facts.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

/// What follows the word: a count of ranges and their ends; single values; or the two in turn.
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

namespace foothill::model {

inline constexpr uint64_t kInvalidTilingKey = ~uint64_t{0};

struct TemplateArgument {
  std::vector<uint64_t> values;
  int bits = 0;
  bool by_place = false;
};
using TemplateArguments = std::vector<TemplateArgument>;

inline std::vector<uint64_t> ListedValues(int form, const std::vector<uint64_t>& words) {
  if (form == ASCENDC_TPL_UI_LIST || words.empty()) return words;
  std::vector<uint64_t> values;
  size_t at = 1;
  for (uint64_t range = 0; range < words[0] && at + 1 < words.size(); ++range, at += 2) {
    for (uint64_t value = words[at]; value <= words[at + 1] && values.size() < 65536; ++value) {
      values.push_back(value);
    }
  }
  values.insert(values.end(), words.begin() + static_cast<int64_t>(at), words.end());
  return values;
}

/// kInvalidTilingKey unless each of `chosen` is declared, and all fit.
inline uint64_t TilingKeyOf(const TemplateArguments& declared,
                            const std::vector<uint64_t>& chosen) {
  if (chosen.size() != declared.size()) return kInvalidTilingKey;
  uint64_t key = 0;
  int shift = 0;
  for (size_t i = 0; i < chosen.size(); ++i) {
    const auto& [values, bits, by_place] = declared[i];
    const auto found = std::find(values.begin(), values.end(), chosen[i]);
    const uint64_t code = by_place ? found - values.begin() : chosen[i];
    if (found == values.end() || bits > 63 || shift + bits > 64 || code >> bits != 0)
      return kInvalidTilingKey;
    key |= code << shift;
    shift += bits;
  }
  return key;
}

/// Notes every combination of each selection's values.
inline bool NoteInstances(const char* op, const TemplateArguments& declared,
                          const std::vector<TemplateArguments>& selections) {
  constexpr size_t kMost = 1 << 16;  // Far more than a build accepts.
  HostFacts::Instances& instances = HostFacts::Get().instances_of_operator[op];
  for (const TemplateArguments& selection : selections) {
    for (size_t number = 0; number < kMost; ++number) {
      std::vector<uint64_t> chosen;
      size_t rest = number;
      for (const TemplateArgument& argument : selection) {
        if (argument.values.empty()) break;
        chosen.push_back(argument.values[rest % argument.values.size()]);
        rest /= argument.values.size();
      }
      if (rest > 0) break;
      instances[TilingKeyOf(declared, chosen)] = chosen;
    }
  }
  return true;
}

template <class... Values>
std::vector<uint64_t> Words(Values... values) {
  return {static_cast<uint64_t>(values)...};
}

}  // namespace foothill::model

#define ASCENDC_TPL_ARGS_DECL(op, ...)                                            \
  [[maybe_unused]] static constexpr const char* foothill_template_operator = #op; \
  static const ::foothill::model::TemplateArguments foothill_template_arguments = {__VA_ARGS__}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__), 8 }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__), 8 }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__), 1 }
#define ASCENDC_TPL_UINT_DECL(name, bits, form, ...) \
  { ::foothill::model::ListedValues(form, ::foothill::model::Words(__VA_ARGS__)), bits, true }

/// The combinations that the kernel is to be instantiated for.
#ifdef FOOTHILL_DESCRIBE
#define ASCENDC_TPL_SEL(...)                                                                    \
  [[maybe_unused]] static const bool foothill_template_selections =                             \
      ::foothill::model::NoteInstances(foothill_template_operator, foothill_template_arguments, \
                                       {__VA_ARGS__})
#else
#define ASCENDC_TPL_SEL(...)                                                                      \
  static const std::vector<::foothill::model::TemplateArguments> foothill_template_selections = { \
      __VA_ARGS__}
#endif
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::foothill::model::TemplateArguments { __VA_ARGS__ }
#define ASCENDC_TPL_DTYPE_SEL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__) }
#define ASCENDC_TPL_FORMAT_SEL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__) }
#define ASCENDC_TPL_BOOL_SEL(name, ...) \
  { ::foothill::model::Words(__VA_ARGS__) }
#define ASCENDC_TPL_UINT_SEL(name, form, ...) \
  { ::foothill::model::ListedValues(form, ::foothill::model::Words(__VA_ARGS__)) }

/// The kernel names its struct again where it reads the data.
#define ASCENDC_TPL_TILING_STRUCT_SEL(type)

#define GET_TPL_TILING_KEY(...) \
  ::foothill::model::TilingKeyOf(foothill_template_arguments, ::foothill::model::Words(__VA_ARGS__))
