// The common steps of a fused function on NumPy's arrays. It runs at every call, so in Python these
// would take longer than a small pass does.
#include "native/recorder.h"

#include <structmember.h>

#include <span>

#include "native/slots.h"

namespace foothill::python {
namespace {

struct Recorder {
  PyObject_HEAD PyObject* tape;
  PyObject* slot;
};

// The order of bind_recorder's first argument. Comparisons are as Python numbers them.
enum Operation {
  kAdd = 6,
  kSub,
  kMul,
  kTrueDiv,
  kFloorDiv,
  kMod,
  kPow,
  kAnd,
  kOr,
  kXor,
  kLeft,
  kRight
};

/// The references are never given up.
struct {
  PyTypeObject* type;
  nb::handle operations;
  nb::handle ufuncs;
} bound;

Recorder* AsRecorder(PyObject* object) { return reinterpret_cast<Recorder*>(object); }

nb::object Make(PyTypeObject* type, nb::handle tape, nb::handle slot) {
  nb::object made = Own(type->tp_alloc(type, 0));
  AsRecorder(made.ptr())->tape = tape.inc_ref().ptr();
  AsRecorder(made.ptr())->slot = slot.inc_ref().ptr();
  return made;
}

/// Appends to one of the tape's lists, and gives the length that it had.
Py_ssize_t Append(PyObject* tape, nb::handle name, nb::handle item) {
  const nb::object list = Own(PyObject_GetAttr(tape, name.ptr()));
  const Py_ssize_t length = PyObject_Length(list.ptr());
  if (length < 0 || PyList_Append(list.ptr(), item.ptr()) < 0) throw nb::python_error();
  return length;
}

nb::object SlotOf(PyObject* self, PyObject* operand) {
  PyObject* tape = AsRecorder(self)->tape;
  if (Py_TYPE(operand) == Py_TYPE(self) && AsRecorder(operand)->tape == tape) {
    return nb::borrow(AsRecorder(operand)->slot);
  }
  if (PyFloat_CheckExact(operand) || PyLong_CheckExact(operand)) {
    return nb::int_(~Append(tape, Name<"sources">(), operand));
  }
  return CallPython(nb::getattr(self, Name<"slot_of">()), operand);
}

nb::object Record(PyObject* self, PyObject* call, std::span<PyObject* const> operands) {
  const nb::object step = Own(PyTuple_New(std::ssize(operands) + 1));
  PyTuple_SET_ITEM(step.ptr(), 0, Py_NewRef(call));
  for (Py_ssize_t i = 1; PyObject * operand : operands) {
    PyObject* slot = SlotOf(self, operand).release().ptr();
    PyTuple_SET_ITEM(step.ptr(), i++, slot);
  }
  PyObject* tape = AsRecorder(self)->tape;
  return Make(Py_TYPE(self), tape, nb::int_(Append(tape, Name<"steps">(), step)));
}

PyObject* Operate(PyObject* left, PyObject* right, int operation) noexcept {
  return Guarded([&] {
    PyObject* const operands[] = {left, right};
    PyObject* call = PyTuple_GET_ITEM(bound.operations.ptr(), operation);
    return Record(PyObject_TypeCheck(left, bound.type) ? left : right, call, operands);
  });
}

template <Operation kOperation>
PyObject* Binary(PyObject* left, PyObject* right) noexcept {
  return Operate(left, right, kOperation);
}

PyObject* Power(PyObject* base, PyObject* exponent, PyObject* modulus) noexcept {
  return modulus == Py_None ? Operate(base, exponent, kPow) : Py_NewRef(Py_NotImplemented);
}

/// The arguments are the ufunc, the method's name, and the operands.
PyObject* Ufunc(PyObject* self, PyObject* const* args, Py_ssize_t count, PyObject* names) noexcept {
  return Guarded([&] {
    const bool is_plain = count > 2 && (names == nullptr || PyTuple_GET_SIZE(names) == 0) &&
                          PyUnicode_Check(args[1]) &&
                          PyUnicode_CompareWithASCIIString(args[1], "__call__") == 0;
    if (PyObject* call = is_plain ? PyDict_GetItem(bound.ufuncs.ptr(), args[0]) : nullptr) {
      return Record(self, call, {args + 2, args + count});
    }
    const nb::object others = nb::handle(self).attr("call_ufunc");
    return InPython(PyObject_Vectorcall, others.ptr(), args, count, names);
  });
}

/// The arguments are a Call and the operands.
PyObject* AddStep(PyObject* self, PyObject* const* args, Py_ssize_t count) noexcept {
  return Guarded([&] {
    if (count == 0) throw nb::type_error("a step needs a call");
    return Record(self, args[0], {args + 1, args + count});
  });
}

PyObject* New(PyTypeObject* type, PyObject* args, PyObject* /*kwargs*/) noexcept {
  PyObject* tape = nullptr;
  PyObject* slot = nullptr;
  if (PyArg_UnpackTuple(args, "Recorder", 2, 2, &tape, &slot) == 0) return nullptr;
  return Guarded([&] { return Make(type, tape, slot); });
}

void Delete(PyObject* self) noexcept {
  PyTypeObject* type = Py_TYPE(self);
  Py_XDECREF(AsRecorder(self)->tape);
  Py_XDECREF(AsRecorder(self)->slot);
  type->tp_free(self);
  Py_DECREF(type);
}

template <class Function>
PyType_Slot Slot(int number, Function* function) {
  return {number, reinterpret_cast<void*>(function)};
}

}  // namespace

nb::object MakeStandIn(nb::handle kind, nb::handle tape, Py_ssize_t slot) {
  auto* type = reinterpret_cast<PyTypeObject*>(kind.ptr());
  const bool is_recorder = PyType_Check(kind.ptr()) && type->tp_new == New;
  return is_recorder ? Make(type, tape, nb::int_(slot)) : CallPython(kind, tape, nb::int_(slot));
}

nb::handle SlotOn(nb::handle tape, nb::handle value) {
  const bool is_on =
      PyObject_TypeCheck(value.ptr(), bound.type) && tape.is(AsRecorder(value.ptr())->tape);
  return is_on ? AsRecorder(value.ptr())->slot : nullptr;
}

void BindRecorder(nb::module_& module) {
  static PyMemberDef members[] = {
      {"tape", T_OBJECT_EX, offsetof(Recorder, tape), READONLY, nullptr},
      {"slot", T_OBJECT_EX, offsetof(Recorder, slot), 0, nullptr},
      {}};
  static PyMethodDef methods[] = {
      {"__array_ufunc__", _PyCFunction_CAST(Ufunc), METH_FASTCALL | METH_KEYWORDS, nullptr},
      {"add_step", _PyCFunction_CAST(AddStep), METH_FASTCALL, nullptr},
      {}};
  static PyType_Slot slots[] = {{Py_tp_members, members},
                                {Py_tp_methods, methods},
                                Slot(Py_tp_new, New),
                                Slot(Py_tp_dealloc, Delete),
                                Slot(Py_tp_richcompare, Operate),
                                Slot(Py_nb_add, Binary<kAdd>),
                                Slot(Py_nb_subtract, Binary<kSub>),
                                Slot(Py_nb_multiply, Binary<kMul>),
                                Slot(Py_nb_true_divide, Binary<kTrueDiv>),
                                Slot(Py_nb_floor_divide, Binary<kFloorDiv>),
                                Slot(Py_nb_remainder, Binary<kMod>),
                                Slot(Py_nb_power, Power),
                                Slot(Py_nb_and, Binary<kAnd>),
                                Slot(Py_nb_or, Binary<kOr>),
                                Slot(Py_nb_xor, Binary<kXor>),
                                Slot(Py_nb_lshift, Binary<kLeft>),
                                Slot(Py_nb_rshift, Binary<kRight>),
                                {}};
  static PyType_Spec spec = {"foothill._native.Recorder", sizeof(Recorder), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  const nb::handle type = Own(PyType_FromSpec(&spec)).release();
  bound.type = reinterpret_cast<PyTypeObject*>(type.ptr());
  module.attr("Recorder") = type;
  module.def("bind_recorder", [](nb::tuple operations, nb::dict ufuncs) {
    bound.operations = operations.release();
    bound.ufuncs = ufuncs.release();
  });
}

}  // namespace foothill::python
