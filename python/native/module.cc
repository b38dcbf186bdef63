// foothill._native. Its stub, _native.pyi, says what each function does.
#include "acl/acl.h"
#include "native/dispatcher.h"
#include "native/expression.h"
#include "native/fuser.h"
#include "native/kit.h"
#include "native/numpy_arrays.h"
#include "native/recorder.h"
#include "native/requests.h"
#include "native/torch_tensors.h"

namespace foothill::python {
namespace {

using namespace nb::literals;

std::vector<Operand> ReadAll(const nb::tuple& objects) {
  std::vector<Operand> operands;
  for (const nb::handle object : objects) operands.emplace_back(object);
  return operands;
}

std::vector<foothillValue> AddDescribed(ExpressionWriter& expression, nb::handle arguments) {
  static std::byte never_read[1];
  std::vector<foothillValue> values;
  for (const nb::handle argument : arguments) {
    if (argument.is_none()) {
      values.push_back(FOOTHILL_NO_VALUE);
    } else if (nb::isinstance<nb::list>(argument)) {
      values.push_back(expression.Apply("List", AddDescribed(expression, argument)));
    } else if (nb::len(argument) == 2) {
      Layout layout = LayoutOf(argument[0], nb::tuple(argument[1]));
      layout.data = never_read;
      values.push_back(expression.AddArray(layout, 0));
    } else {
      const DType* dtype = argument[0].is_none() ? nullptr : &DTypeNamed(argument[0]);
      const Element number(argument[1], dtype, nb::cast<const char*>(argument[2]));
      values.push_back(expression.AddNumber(number, false));
    }
  }
  return values;
}

nb::tuple Infer(const char* op, const nb::tuple& arguments) {
  Executor never_run;
  ExpressionWriter expression(never_run);
  const Layout result =
      expression.Describe(expression.Apply(op, AddDescribed(expression, arguments)));
  return nb::make_tuple(result.dtype->name, ShapeOf(result));
}

const char* Promote(const char* dialect, const nb::list& operands) {
  std::vector<aclDataType> dtypes;
  std::vector<int64_t> ranks;
  for (const nb::handle operand : operands) {
    dtypes.push_back(DTypeNamed(operand[0]).acl);
    ranks.push_back(nb::cast<int64_t>(operand[1]));
  }
  aclDataType common = ACL_DT_UNDEFINED;
  Check(foothillPromote(dialect, dtypes.data(), ranks.data(), dtypes.size(), &common));
  return FindDType(common)->name;
}

bool IsReadable(nb::handle value) {
  const Kind kind = Operand(value).kind;
  return kind == Kind::kTorch ? !IsRecorded(value)
                              : kind > Kind::kList && kind != Kind::kNumPyScalar;
}

nb::object Empty(nb::handle dtype, const nb::tuple& shape, bool is_torch) {
  Layout layout = LayoutOf(dtype, shape);
  ChooseStrides(layout, {});
  return NewArray(is_torch ? Kind::kTorch : Kind::kNumPy, layout);
}

nb::object RunProgram(Program& program, const nb::tuple& sources, const nb::tuple& outs) {
  return program.Run(ReadAll(sources), ReadAll(outs));
}

int64_t TakeLaunches() {
  foothillKernelStats stats;
  Check(foothillTakeKernelStats(&stats));
  return stats.launches;
}

void BindCalls(nb::module_& module) {
  nb::dict codes;
  for (const DType& dtype : kDTypes) codes[dtype.name] = static_cast<int>(dtype.acl);
  module.attr("DTYPE_CODES") = codes;
  module.attr("MAX_RANK") = kMaxRank;
  module.attr("Refusal") = RefusalType();

  nb::class_<Program>(module, "Program")
      .def(nb::init<nb::handle>(), "graph"_a)
      .def("run", RunProgram, "sources"_a, "outs"_a);
  static const PyType_Slot slots[] = {
      {Py_tp_call, reinterpret_cast<void*>(Dispatcher::Call)},
      {Py_tp_traverse, reinterpret_cast<void*>(Dispatcher::Traverse)},
      {Py_tp_clear, reinterpret_cast<void*>(Dispatcher::Clear)},
      {}};
  nb::class_<Dispatcher>(module, "Dispatcher", nb::type_slots(slots))
      .def(nb::init<bool>(), "takes_lists"_a = false)
      .def("_graph_for", [](Dispatcher& self, const nb::tuple& args, const nb::dict& kwargs) {
        return self.GraphFor(args, kwargs);
      });

  module.def("bind_torch", BindTorch, "torch"_a, "use_exchange"_a = true);
  module.def("is_readable", IsReadable, "value"_a.none());
  module.def("infer", Infer);
  module.def("promote", Promote);
  module.def("empty", Empty);
}

void BindSettings(nb::module_& module) {
  module.attr("ENGINE") = EngineVariable();
  module.def("choose_engine", ChooseEngine, nb::arg().none());
  module.def("start", [] { Check(aclInit(nullptr)); });
  module.def("version", foothillGetVersion);
  module.def("simd_target", foothillGetSimdTarget);
  module.def("soc_name", aclrtGetSocName);
  module.def("engine", foothillGetEngine);
  module.def("check_engine", [](const char* engine) {
    Check(foothillOverrideEngine(engine));
    foothillOverrideEngine(nullptr);
  });
  module.def("num_threads", foothillGetNumThreads);
  module.def("set_num_threads", [](int32_t count) { Check(foothillSetNumThreads(count)); });
  module.def("override_num_threads",
             [](int32_t count) { Check(foothillOverrideNumThreads(count)); });
  module.def("start_profile",
             [](const nb::bytes& path) { Check(foothillStartProfile(path.c_str())); });
  module.def("stop_profile", [] { Check(foothillStopProfile()); });
  module.def("take_launches", TakeLaunches);
}

}  // namespace
}  // namespace foothill::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  nanobind::set_leak_warnings(false);  // Functions and their graphs last as long as the process.
  foothillStopHostChecks();            // Arrays are host memory.
  foothill::python::ImportNumPy();
  foothill::python::BindCalls(module);
  foothill::python::BindRequests(module);
  foothill::python::BindRecorder(module);
  foothill::python::BindFuser(module);
  foothill::python::BindSettings(module);
  foothill::python::BindKit(module);
}
