#include "native/element.h"

#include <cstring>

#include "foothill/half_bits.h"

namespace foothill::python {
namespace {

const DType* OwnDType(PyObject* number) {
  if (PyBool_Check(number)) return FindDType(ACL_BOOL);
  if (PyComplex_Check(number)) return FindDType(ACL_COMPLEX128);
  if (!PyLong_Check(number)) return FindDType(ACL_DOUBLE);
  int overflow = 0;
  PyLong_AsLongLongAndOverflow(number, &overflow);
  return FindDType(overflow > 0 ? ACL_UINT64 : ACL_INT64);
}

[[noreturn]] void RefuseValue(nb::handle number, const DType& dtype, const char* name) {
  PyErr_Clear();
  // Python will not print an integer of thousands of digits.
  const int bits = nb::cast<int>(number.attr("bit_length")());
  const std::string value =
      bits <= 128 ? nb::repr(number).c_str() : "an integer of " + std::to_string(bits) + " bits";
  Refuse(std::string("`") + name + "` must fit in " + dtype.name + ", but is " + value);
}

}  // namespace

Element::Element(nb::handle number, const DType* dtype, const char* name)
    : dtype_(dtype != nullptr ? dtype : OwnDType(number.ptr())) {
  if (dtype_->is_integer()) {
    StoreInteger(number, name);
  } else if (dtype_->code == dlpack::kBool) {
    bytes_[0] = std::byte{static_cast<bool>(nb::bool_(number))};
  } else {
    const Py_complex value =
        PyFloat_Check(number.ptr())  ? Py_complex{PyFloat_AS_DOUBLE(number.ptr()), 0}
        : PyLong_Check(number.ptr()) ? Py_complex{PyLong_AsDouble(number.ptr()), 0}
                                     : PyComplex_AsCComplex(number.ptr());
    if (value.real == -1 && PyErr_Occurred() != nullptr) {
      if (!PyLong_Check(number.ptr())) throw nb::python_error();
      RefuseValue(number, *dtype_, name);
    }
    StorePart(value.real, 0);
    if (dtype_->code == dlpack::kComplex) StorePart(value.imag, 1);
  }
}

void Element::StoreInteger(nb::handle number, const char* name) {
  if (!PyLong_Check(number.ptr())) throw nb::type_error("an integer is required");
  const int unused = 64 - 8 * dtype_->size;
  uint64_t bits = 0;
  bool fits = false;
  if (dtype_->code == dlpack::kUInt) {
    bits = PyLong_AsUnsignedLongLong(number.ptr());
    fits = bits << unused >> unused == bits;
  } else {
    const int64_t value = PyLong_AsLongLong(number.ptr());
    bits = value;
    fits = value << unused >> unused == value;
  }
  if (!fits || PyErr_Occurred() != nullptr) RefuseValue(number, *dtype_, name);
  std::memcpy(bytes_, &bits, sizeof bits);  // The low bytes come first.
}

void Element::StorePart(double value, int index) {
  const auto store = [&](auto part) {
    std::memcpy(bytes_ + index * sizeof part, &part, sizeof part);
  };
  const int size = dtype_->code == dlpack::kComplex ? dtype_->size / 2 : dtype_->size;
  if (size == sizeof(double)) return store(value);
  if (size == sizeof(float)) return store(static_cast<float>(value));
  const float odd = ToOddFloat(value);
  store(dtype_->code == dlpack::kBFloat ? ToBFloat16Bits(odd) : ToFloat16Bits(odd));
}

}  // namespace foothill::python
