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
  AddDescriptor(executor_.AddArray(layout, slot));
}

void EntryCall::AddDescriptor(void* descriptor) {
  static_cast<void>(Next());
  words_[size_++].descriptor = descriptor;
}

void EntryCall::AddValue(nb::handle value, const DType* dtype) {
  const catalog::Word word = ReadValue(Next(), value, dtype);
  words_[size_++] = word;
}

catalog::Word EntryCall::ReadValue(const catalog::Parameter& parameter, nb::handle value,
                                   const DType* dtype) {
  const auto held = [&](const DType* as) { return Element(value, as, parameter.name); };
  if (value.is_none() && parameter.optional) return {.descriptor = nullptr};
  if (parameter.is_tensor()) return {.descriptor = executor_.AddConstant(held(dtype))};
  if (parameter.is_scalar()) {
    return {.descriptor = (scalars_[size_] = MakeScalar(held(dtype).layout())).get()};
  }
  switch (parameter.role) {
    case Role::kInts: {
      std::vector<int64_t> items;
      const bool is_list = Operand(value).kind == Kind::kList;
      for (const nb::handle item : is_list ? nb::tuple(value) : nb::make_tuple(value)) {
        items.push_back(Element(item, FindDType(ACL_INT64), parameter.name).As<int64_t>());
      }
      integers_.push_back(Created(aclCreateIntArray(items.data(), items.size())));
      return {.descriptor = integers_.back().get()};
    }
    case Role::kMask: {  // Its three flags are the low bits of an integer.
      const auto bits = held(FindDType(ACL_INT64)).As<int64_t>();
      const bool flags[] = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
      return {.descriptor = (mask_ = Created(aclCreateBoolArray(flags, 3))).get()};
    }
    case Role::kText: {
      Py_ssize_t size = 0;
      const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
      if (text == nullptr) throw nb::python_error();
      if (std::ssize(std::string_view(text)) != size) throw nb::type_error("not plain text");
      return {.descriptor = const_cast<char*>(text)};
    }
    case Role::kDataType:
      if (value.is_none()) return {.integer = ACL_DT_UNDEFINED};
      if (PyUnicode_CheckExact(value.ptr())) return {.integer = DTypeNamed(value).acl};
      break;
    case Role::kFloat:
    case Role::kDouble:
      return {.real = held(FindDType(ACL_DOUBLE)).As<double>()};
    case Role::kUInt:
      return {.integer = held(FindDType(ACL_UINT64)).As<int64_t>()};
    default:
      break;
  }
  return {.integer = held(FindDType(ACL_INT64)).As<int64_t>()};
}

void EntryCall::Plan() {
  if (size_ != entry_.parameters.size()) throw nb::type_error("too few arguments");
  const auto phase_one = [&](uint64_t* workspace_size, aclOpExecutor** executor) {
    return entry_.plan(words_.data(), workspace_size, executor);
  };
  executor_.Plan(phase_one, entry_.run);
}

}  // namespace foothill::python
