#pragma once

#include <array>

#include "catalog/catalog.h"
#include "native/executor.h"
#include "native/operand.h"

namespace foothill::python {

inline constexpr size_t kMaxParameters = 8;

/// Refuses a name that this build lacks.
const catalog::EntryPoint& FindEntryPoint(const char* name);

/// Plans `executor` as a call of one entry point, whose arguments are added in its order.
class EntryCall {
 public:
  EntryCall(const catalog::EntryPoint& entry, Executor& executor)
      : entry_(entry), executor_(executor) {}

  /// It must not be lazy.
  void AddArray(const Layout& layout, int slot);

  /// Or None. It is held as `dtype` if there is one. For a tensor, it becomes one of rank 0.
  void AddNumber(nb::handle number, const DType* dtype = nullptr);

  void Plan();

 private:
  const catalog::Parameter& Next() const;

  const catalog::EntryPoint& entry_;
  Executor& executor_;
  size_t size_ = 0;
  size_t tensors_ = 0;
  std::array<catalog::Word, kMaxParameters> words_{};
  std::array<Owned<aclScalar>, kMaxParameters> scalars_;
};

}  // namespace foothill::python
