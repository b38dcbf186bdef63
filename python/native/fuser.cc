// The call of a fused function. The usual one, on NumPy's arrays with one result, runs no Python
// code but the function's own: after a pass has swept the caches, that would take several
// microseconds more.
#include "native/fuser.h"

#include <algorithm>
#include <span>

#include "native/numpy_arrays.h"
#include "native/recorder.h"
#include "native/slots.h"
#include "native/values.h"

namespace foothill::python {
namespace {

/// The references are never given up.
struct {
  nb::handle is_recording;
  nb::handle tape_class;
  nb::handle stand_in_class;
  nb::handle ended;
  nb::handle with_numpys_classes;
} fuser;

std::span<PyObject* const> Items(nb::handle sequence) {
  return {PySequence_Fast_ITEMS(sequence.ptr()), size_t(PySequence_Fast_GET_SIZE(sequence.ptr()))};
}

uint64_t SampleOfAll(nb::handle values) {
  uint64_t hash = 0;
  for (PyObject* value : Items(values)) hash = hash * 3 + SampleOf(value);
  return hash;
}

/// Gives the steps.
nb::object End(nb::handle tape) {
  nb::object steps = nb::getattr(tape, Name<"steps">());
  nb::setattr(tape, Name<"steps">(), fuser.ended);
  return steps;
}

nb::object RunOnStandIns(nb::handle function, nb::handle kind, nb::handle tape, nb::handle given,
                         nb::handle keywords) {
  const nb::object arguments = Own(PySequence_List(given.ptr()));
  const nb::object sources = nb::getattr(tape, Name<"sources">());
  const auto arrays = Items(sources).first(Items(arguments).size());
  for (Py_ssize_t i = 0; i < std::ssize(arrays); ++i) {
    if (arrays[i] == Py_None) continue;
    const Py_ssize_t first = std::ranges::find(arrays, arrays[i]) - arrays.begin();
    nb::object own = first < i ? nb::borrow(Items(arguments)[first]) : MakeStandIn(kind, tape, ~i);
    PyList_SetItem(arguments.ptr(), i, own.release().ptr());
  }

  const size_t named = Items(keywords).size();
  const nb::object token = Own(PyContextVar_Set(fuser.is_recording.ptr(), Py_True));
  try {
    nb::object returned = InPython(PyObject_Vectorcall, function.ptr(), Items(arguments).data(),
                                   arrays.size() - named, named > 0 ? keywords.ptr() : nullptr);
    if (PyContextVar_Reset(fuser.is_recording.ptr(), token.ptr()) < 0) throw nb::python_error();
    return returned;
  } catch (const nb::python_error&) {
    if (PyContextVar_Reset(fuser.is_recording.ptr(), token.ptr()) < 0) PyErr_Clear();
    End(tape);
    throw;
  }
}

/// As while `torch.compile` runs a function.
bool FramesAreHooked() {
  return _PyInterpreterState_GetEvalFrameFunc(PyInterpreterState_Get()) != _PyEval_EvalFrameDefault;
}

nb::object CallOnArrays(nb::handle self, nb::handle args) {
  const nb::object replays = nb::getattr(self, Name<"_replays">());
  const nb::object sources = Own(PySequence_List(args.ptr()));
  const nb::tuple no_keywords;
  const nb::object tape = CallPython(fuser.tape_class, replays, sources, no_keywords);
  const uint64_t before = SampleOfAll(args);
  const nb::object returned = RunOnStandIns(nb::getattr(self, Name<"_function">()),
                                            fuser.stand_in_class, tape, args, no_keywords);
  const bool has_changed = SampleOfAll(args) != before;
  const nb::handle slot = SlotOn(tape, returned);
  if (has_changed || !slot.is_valid() || !nb::getattr(tape, Name<"refusal">()).is_none()) {
    return CallPython(self.attr("_compute"), fuser.stand_in_class, tape, returned,
                      nb::bool_(has_changed), nb::none());
  }

  const nb::object steps = Own(PySequence_Tuple(End(tape).ptr()));
  const nb::object key =
      Own(PyTuple_Pack(3, nb::getattr(tape, Name<"arguments">()).ptr(), steps.ptr(), slot.ptr()));
  const nb::object replay = InPython(PyObject_GetItem, replays.ptr(), key.ptr());
  nb::object result = Own(PyObject_Call(replay.ptr(), nb::tuple(sources).ptr(), nullptr));
  if (IsNumPyArray(result.ptr())) return result;
  return CallPython(fuser.with_numpys_classes, result, returned, steps, sources);
}

PyObject* CallFused(PyObject* self, PyObject* args, PyObject* kwargs) noexcept {
  return Guarded([&] {
    const bool is_usual = !FramesAreHooked() &&
                          (kwargs == nullptr || PyDict_GET_SIZE(kwargs) == 0) &&
                          !Items(args).empty() && std::ranges::all_of(Items(args), IsNumPyArray) &&
                          nb::getattr(self, Name<"_is_usual">()).is(Py_True);
    if (is_usual) return CallOnArrays(self, args);
    const nb::object keywords = Own(kwargs != nullptr ? PyDict_Copy(kwargs) : PyDict_New());
    return CallPython(nb::getattr(self, Name<"_call">()), args, keywords);
  });
}

}  // namespace

void BindFuser(nb::module_& module) {
  static PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(CallFused)}, {}};
  static PyType_Spec spec = {"foothill._native.Fuser", sizeof(PyObject), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  module.attr("Fuser") = Own(PyType_FromSpec(&spec));
  module.def("bind_fuser",
             [](nb::object is_recording, nb::object tape_class, nb::object stand_in_class,
                nb::object ended, nb::object with_numpys_classes) {
               fuser = {is_recording.release(), tape_class.release(), stand_in_class.release(),
                        ended.release(), with_numpys_classes.release()};
             });
  module.def("run_on_stand_ins", [](nb::handle function, nb::handle kind, nb::handle tape,
                                    const nb::list& given, const nb::tuple& keywords) {
    return RunOnStandIns(function, kind, tape, given, keywords);
  });
  module.def("frames_are_hooked", FramesAreHooked);
  module.def("sample_of", [](const nb::list& values) { return SampleOfAll(values); });
}

}  // namespace foothill::python
