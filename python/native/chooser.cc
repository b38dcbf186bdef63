// Sends a plain call of an array function to its form for NumPy's arrays, or for tensors.
#include "native/chooser.h"

#include <algorithm>

#include "native/numpy_arrays.h"
#include "native/slots.h"
#include "native/torch_tensors.h"

namespace foothill::python {
namespace {

/// The references are never given up, since the functions last as long as the process.
struct Chooser {
  nb::handle for_numpy;
  nb::handle for_torch;
  nb::handle aliases;
  nb::handle results;

  /// Null unless `first` is an array, or a list of arrays of one library.
  nb::handle FormFor(PyObject* first) const {
    std::span items(&first, 1);
    if (PyList_CheckExact(first) || PyTuple_CheckExact(first)) {
      items = {PySequence_Fast_ITEMS(first), static_cast<size_t>(Py_SIZE(first))};
    }
    if (std::ranges::all_of(items, IsNumPyArray)) return for_numpy;
    return std::ranges::all_of(items, IsTorchTensor) ? for_torch : nb::handle();
  }

  bool HasAlias(PyObject* kwargs) const {
    PyObject* name = nullptr;
    for (Py_ssize_t i = 0; kwargs != nullptr && PyDict_Next(kwargs, &i, &name, nullptr) != 0;) {
      if (PySet_Contains(aliases.ptr(), name) != 0) return true;
    }
    return false;
  }

  nb::object Named(nb::object result) const {
    if (results.is_none() || !PyTuple_CheckExact(result.ptr())) return result;
    auto* type = reinterpret_cast<PyTypeObject*>(results.ptr());
    return Own(PyTuple_Type.tp_new(type, nb::make_tuple(result).ptr(), nullptr));
  }
};

PyObject* Choose(PyObject* self, PyObject* args, PyObject* kwargs) noexcept {
  return Guarded([&] {
    if (!nb::inst_ready(self)) throw nb::type_error("the function was never initialised");
    const Chooser& chooser = *nb::inst_ptr<Chooser>(self);
    nb::object form;
    if (PyTuple_GET_SIZE(args) > 0 && !chooser.HasAlias(kwargs)) {
      form = nb::borrow(chooser.FormFor(PyTuple_GET_ITEM(args, 0)));
    }
    if (!form.is_valid()) form = nb::handle(self).attr("_choose");
    return chooser.Named(Own(PyObject_Call(form.ptr(), args, kwargs)));
  });
}

}  // namespace

void BindChooser(nb::module_& module) {
  static const PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(Choose)}, {}};
  const auto make = [](Chooser* self, nb::callable for_numpy, nb::callable for_torch,
                       nb::set aliases, nb::object results) {
    new (self)
        Chooser{for_numpy.release(), for_torch.release(), aliases.release(), results.release()};
  };
  nb::class_<Chooser>(module, "Chooser", nb::type_slots(slots))
      .def("__init__", make, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace foothill::python
