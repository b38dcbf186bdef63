#include "native/entry_call.h"

#include <algorithm>

namespace foothill::python {

using catalog::Role;

const catalog::EntryPoint& FindEntryPoint(const char* name) {
  const catalog::EntryPoint* entry = catalog::Find(name);
  if (entry == nullptr) Refuse(std::string("this build of Foothill lacks the operator ") + name);
  return *entry;
}

const catalog::Parameter& EntryCall::Next() const {
  if (size_ == std::min(entry_.parameters.size(), kMaxParameters)) {
    throw nb::type_error("too many arguments");
  }
  return entry_.parameters[size_];
}

void EntryCall::AddArray(const Layout& layout, int slot) {
  if (!Next().is_tensor()) throw nb::type_error("an array was given for a number");
  words_[size_++].descriptor = executor_.AddArray(layout, slot, tensors_++);
}

void EntryCall::AddNumber(nb::handle number, const DType* dtype) {
  const catalog::Parameter& parameter = Next();
  catalog::Word& word = words_[size_];
  const auto held = [&](const DType* as) { return Element(number, as, parameter.name); };
  if (number.is_none() && parameter.optional) {
    word.descriptor = nullptr;
  } else if (parameter.is_tensor()) {
    word.descriptor = executor_.AddConstant(held(dtype));
  } else if (parameter.is_scalar()) {
    scalars_[size_] = MakeScalar(held(dtype).layout());
    word.descriptor = scalars_[size_].get();
  } else if (parameter.role == Role::kFloat || parameter.role == Role::kDouble) {
    word.real = held(FindDType(ACL_DOUBLE)).As<double>();
  } else {
    word.integer = held(FindDType(ACL_INT64)).As<int64_t>();
  }
  if (parameter.is_tensor()) ++tensors_;
  ++size_;
}

void EntryCall::Plan() {
  if (size_ != entry_.parameters.size()) throw nb::type_error("too few arguments");
  const auto phase_one = [&](uint64_t* workspace_size, aclOpExecutor** executor) {
    return entry_.plan(words_.data(), workspace_size, executor);
  };
  executor_.Plan(phase_one, entry_.run);
}

}  // namespace foothill::python
