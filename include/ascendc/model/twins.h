// For a source that foothill-cc compiles once for each kind of core: how a kernel finds its twin.
#pragma once

#include "entry.h"

namespace foothill::model {

struct Twin {
  Twin(const char* kernel, void* function, void*& list)
      : name(kernel), run(function), next(static_cast<const Twin*>(list)) {
    list = this;
  }

  const char* name;
  void* run;
  const Twin* next;
};

/// Its priority keeps it when foothill-cc drops the source's own constructors.
template <class Kernel, void** kList>
[[gnu::init_priority(101)]] inline Twin listed_twin(Kernel::Name(),
                                                    reinterpret_cast<void*>(&Kernel::Run), *kList);

/// Null on a vector core.
template <class Function>
Function* FindTwin(const void* list, const char* name) {
  if ASCEND_IS_AIV
    return nullptr;
  for (const auto* twin = static_cast<const Twin*>(list); twin != nullptr; twin = twin->next) {
    if (__builtin_strcmp(twin->name, name) == 0) return reinterpret_cast<Function*>(twin->run);
  }
  return [](auto...) {};  // The kernel exists only for vector cores.
}

}  // namespace foothill::model
