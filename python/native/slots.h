// For the functions that Python calls directly, without nanobind in between.
#pragma once

#include <algorithm>

#include "native/errors.h"
#include "native/gil.h"

namespace foothill::python {

template <size_t kSize>
struct Literal {
  consteval Literal(const char (&given)[kSize]) { std::copy_n(given, kSize, text); }
  char text[kSize];
};

/// An attribute's name as a Python string, which is made only once.
template <Literal kName>
nb::handle Name() {
  static const nb::handle name = Own(PyUnicode_InternFromString(kName.text)).release();
  return name;
}

/// The object that `body` returns, or null with what it throws as Python's error.
template <class Body>
PyObject* Guarded(const Body& body) noexcept {
  try {
    return body().release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (...) {
    WaitForExit();
  }
  return nullptr;
}

}  // namespace foothill::python
