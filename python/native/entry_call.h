#pragma once

#include <array>

#include "catalog/catalog.h"
#include "native/executor.h"
#include "native/operand.h"

namespace foothill::python {

/// Refuses a name that this build lacks.
const catalog::EntryPoint& FindEntryPoint(const char* name);

/// Plans `executor` as a call of one entry point, whose arguments are added in its order.
class EntryCall {
 public:
  EntryCall(const catalog::EntryPoint& entry, Executor& executor)
      : entry_(entry), executor_(executor) {}

  /// It must not be lazy.
  void AddArray(const Layout& layout, int slot);

  /// A tensor or a list that the executor has already.
  void AddDescriptor(void* descriptor);

  /// Anything but an array. A number is held as `dtype` if there is one. For a tensor, it becomes
  /// one of rank 0. Text must outlive the planning.
  void AddValue(nb::handle value, const DType* dtype = nullptr);

  void Plan();

 private:
  static constexpr size_t kMaxParameters = 40;

  const catalog::Parameter& Next() const;
  catalog::Word ReadValue(const catalog::Parameter& parameter, nb::handle value,
                          const DType* dtype);

  const catalog::EntryPoint& entry_;
  Executor& executor_;
  size_t size_ = 0;
  std::array<catalog::Word, kMaxParameters> words_;
  std::array<Owned<aclScalar>, kMaxParameters> scalars_;
  std::vector<Owned<aclIntArray>> integers_;
  Owned<aclBoolArray> mask_;
};

}  // namespace foothill::python
