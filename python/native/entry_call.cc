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

void EntryCall::AddTensor(const Layout& layout) {
  if (!Next().is_tensor()) throw nb::type_error("an array was given for a number");
  tensors_[size_] = MakeTensor(layout);
  words_[size_].descriptor = tensors_[size_].get();
  largest_ = std::max(largest_, layout.count());
  ++size_;
}

void EntryCall::Add(const Operand& operand, const DType* dtype) {
  if (operand.is_array()) return AddTensor(operand);
  const catalog::Parameter& parameter = Next();
  Element& element = elements_[size_];
  catalog::Word& word = words_[size_];
  const auto hold = [&](const DType* as) { element = {operand.object, as, parameter.name}; };
  if (operand.object.is_none() && parameter.optional) {
    word.descriptor = nullptr;
  } else if (parameter.is_tensor()) {
    hold(dtype);
    return AddTensor(element.layout());
  } else if (parameter.is_scalar()) {
    hold(dtype);
    scalars_[size_] = MakeScalar(element.layout());
    word.descriptor = scalars_[size_].get();
  } else if (parameter.role == Role::kFloat || parameter.role == Role::kDouble) {
    hold(FindDType(ACL_DOUBLE));
    word.real = element.As<double>();
  } else {
    hold(FindDType(ACL_INT64));
    word.integer = element.As<int64_t>();
  }
  ++size_;
}

void EntryCall::Run() {
  if (size_ != entry_.parameters.size()) throw nb::type_error("too few arguments");
  const auto plan = [&](uint64_t* workspace_size, aclOpExecutor** executor) {
    return entry_.plan(words_.data(), workspace_size, executor);
  };
  RunPhases(plan, entry_.run, largest_);
}

}  // namespace foothill::python
