#include "catalog/catalog.h"

namespace foothill::catalog {

aclnnStatus EntryPoint::Call(const Word* arguments) const {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = plan(arguments, &workspace_size, &executor);
  return status != ACLNN_SUCCESS ? status : run(nullptr, workspace_size, executor, nullptr);
}

const EntryPoint* Find(std::string_view name) {
  for (const EntryPoint& entry : EntryPoints()) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

}  // namespace foothill::catalog
