#include "catalog/catalog.h"

#include <unordered_map>

namespace foothill::catalog {

aclnnStatus EntryPoint::Call(const Word* arguments) const {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = plan(arguments, &workspace_size, &executor);
  return status != ACLNN_SUCCESS ? status : run(nullptr, workspace_size, executor, nullptr);
}

const EntryPoint* Find(std::string_view name) {
  static const auto* const by_name = [] {
    auto* made = new std::unordered_map<std::string_view, const EntryPoint*>;
    for (const auto* entries : {&EntryPoints(), &ArrayEntryPoints()}) {
      for (const EntryPoint& entry : *entries) made->emplace(entry.name, &entry);
    }
    return made;
  }();
  const auto found = by_name->find(name);
  return found != by_name->end() ? found->second : nullptr;
}

}  // namespace foothill::catalog
