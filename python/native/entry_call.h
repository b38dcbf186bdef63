#pragma once

#include <array>

#include "catalog/catalog.h"
#include "native/element.h"
#include "native/operand.h"
#include "native/phases.h"

namespace foothill::python {

/// Refuses a name that this build lacks.
const catalog::EntryPoint& FindEntryPoint(const char* name);

/// The arguments of one entry point, added in its order.
class EntryCall {
 public:
  explicit EntryCall(const catalog::EntryPoint& entry) : entry_(entry) {}

  /// None, an array that is not lazy, or a number that is held as `dtype` if there is one. A
  /// number for a tensor becomes one of rank 0.
  void Add(const Operand& operand, const DType* dtype = nullptr);
  void AddTensor(const Layout& layout);

  void Run();

 private:
  static constexpr size_t kMaxParameters = 8;

  const catalog::Parameter& Next() const;

  const catalog::EntryPoint& entry_;
  size_t size_ = 0;
  int64_t largest_ = 0;
  std::array<catalog::Word, kMaxParameters> words_{};
  std::array<Element, kMaxParameters> elements_;
  std::array<Owned<aclTensor>, kMaxParameters> tensors_;
  std::array<Owned<aclScalar>, kMaxParameters> scalars_;
};

}  // namespace foothill::python
