// Foothill's side of the benchmark: both public phases in one call from Python.
#include "catalog/catalog.h"
#include "foothill/fusion.h"

using foothill::catalog::EntryPoint;
using foothill::catalog::Word;

FOOTHILL_API const EntryPoint* BenchFind(const char* name) { return foothill::catalog::Find(name); }

FOOTHILL_API aclnnStatus BenchCall(const EntryPoint* entry, const Word* arguments, int64_t times) {
  aclnnStatus status = ACLNN_SUCCESS;
  while (status == ACLNN_SUCCESS && times-- > 0) status = entry->Call(arguments);
  return status;
}

FOOTHILL_API aclnnStatus BenchFuse(const foothillExpression* expression) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = foothillFuseGetWorkspaceSize(expression, &size, &executor);
  return status != ACLNN_SUCCESS ? status : foothillFuse(nullptr, size, executor, nullptr);
}
