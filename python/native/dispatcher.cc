#include "native/dispatcher.h"

#include <algorithm>
#include <memory_resource>
#include <optional>

#include "native/slots.h"
#include "native/torch_tensors.h"

namespace foothill::python {
namespace {

void AppendBytes(std::string& key, const auto& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string_view TextOf(PyObject* text) {
  Py_ssize_t size = 0;
  const char* data = PyUnicode_AsUTF8AndSize(text, &size);
  if (data == nullptr) throw nb::python_error();
  return {data, static_cast<size_t>(size)};
}

/// Ends with a byte that UTF-8 never has.
void AppendText(std::string& key, PyObject* text) { (key += TextOf(text)) += '\xff'; }

}  // namespace

struct Dispatcher::Arguments {
  static constexpr size_t kUsualCount = 6;
  static constexpr size_t kMostWithLists = 64;

  Arguments(nb::handle positional, nb::handle keywords, bool for_form)
      : args(positional), kwargs(keywords), takes_lists(for_form) {}

  /// False if one of them is for Python code.
  bool Read() {
    const Py_ssize_t count = PyTuple_GET_SIZE(args.ptr());
    sources.reserve(std::max<size_t>(kUsualCount, count));
    for (Py_ssize_t i = 0; i < count; ++i) {
      if (!Add(PyTuple_GET_ITEM(args.ptr(), i))) return false;
    }
    PyObject* name = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t i = 0; kwargs.is_valid() && PyDict_Next(kwargs.ptr(), &i, &name, &value);) {
      if (TextOf(name) == "out") {
        if (value != Py_None && (takes_lists || !out.emplace(value).is_array() || !out->writable))
          return false;
        if (takes_lists) key += '\xfd';  // Not every form has one.
        continue;
      }
      AppendText(key += '\xfe', name);
      if (!Add(value)) return false;
    }
    return true;
  }

  bool Add(PyObject* object) {
    const Operand& operand = sources.emplace_back(object);
    key += static_cast<char>(operand.kind);
    if (operand.is_array())
      (key += static_cast<char>(operand.dtype->acl)) += static_cast<char>(operand.rank);
    if (operand.kind == Kind::kConstant) AppendBytes(key, operand.object);
    if (operand.kind == Kind::kText) AppendText(key, object);
    return takes_lists ? AddForForm(operand) : operand.is_readable();
  }

  /// A form's code can also see lists, and whether two arguments are one array.
  bool AddForForm(const Operand& operand) {
    if (sources.size() > kMostWithLists) return false;
    const nb::handle object = operand.object;
    if (operand.is_array()) {
      const auto is_it = [&](const Operand& source) { return source.object.is(object); };
      key += static_cast<char>(std::ranges::find_if(sources, is_it) - sources.begin());
    }
    if (operand.kind != Kind::kList) return operand.is_readable();
    key += PyList_CheckExact(object.ptr()) ? '[' : '(';
    if (Py_SIZE(object.ptr()) >= Py_ssize_t{kMostWithLists}) return false;
    for (const nb::handle item : lists.emplace_back(object)) {
      if (!Add(item.ptr())) return false;
    }
    key += ')';
    return true;
  }

  Key Details(Needs needs) const {
    Key details;
    for (const Operand& operand : sources) {
      if (needs.values) AppendValue(details, operand);
      if (needs.shapes) AppendShape(details, operand);
    }
    return details;
  }

  bool Has(Kind kind) const {
    return std::ranges::find(sources, kind, &Operand::kind) != sources.end();
  }

  nb::handle args;
  nb::handle kwargs;  // It may be null.
  bool takes_lists;
  std::vector<nb::tuple> lists;  // Another thread may change the originals.
  std::string key;
  // An ordinary call has no need of the heap.
  alignas(Operand) std::byte room[kUsualCount * sizeof(Operand)];
  std::pmr::monotonic_buffer_resource memory{room, sizeof room};
  std::pmr::vector<Operand> sources{&memory};
  std::optional<Operand> out;
};

PyObject* Dispatcher::Call(PyObject* self, PyObject* args, PyObject* kwargs) noexcept {
  return Guarded([&] {
    if (!nb::inst_ready(self)) throw nb::type_error("the function was never initialised");
    nb::object result = nb::inst_ptr<Dispatcher>(self)->TryCall(self, args, kwargs);
    if (result.is_valid()) return result;
    const nb::object keywords = Own(kwargs != nullptr ? PyDict_Copy(kwargs) : PyDict_New());
    return CallPython(nb::getattr(self, Name<"_convert">()), args, keywords);
  });
}

int Dispatcher::Traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  if (!nb::inst_ready(self)) return 0;
  for (const auto& signature : nb::inst_ptr<Dispatcher>(self)->signatures_) {
    for (const auto& [details, entry] : signature.second.entries) {
      for (const nb::object* held : {&entry.graph, &entry.constants, &entry.guard, &entry.keyed}) {
        Py_VISIT(held->ptr());
      }
    }
  }
  return 0;
}

int Dispatcher::Clear(PyObject* self) {
  if (nb::inst_ready(self)) std::exchange(nb::inst_ptr<Dispatcher>(self)->signatures_, {}).clear();
  return 0;
}

nb::object Dispatcher::TryCall(nb::handle self, nb::handle args, nb::handle kwargs) {
  Arguments arguments(args, kwargs, takes_lists_);
  if (!arguments.Read()) return {};
  // Among tensors, NumPy's scalars count as Python's.
  if (arguments.Has(Kind::kTorch) && (arguments.Has(Kind::kNumPyScalar) || TorchIsRecording())) {
    return {};
  }
  const std::optional<Entry> entry = Find(self, arguments);
  if (!entry) return {};
  try {
    if (entry->form != nullptr) return entry->form->Run(arguments.sources, args, kwargs);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(entry->constants.ptr()); ++i) {
      arguments.sources.emplace_back(PyTuple_GET_ITEM(entry->constants.ptr(), i));
    }
    const std::optional<Operand>& out = arguments.out;
    return entry->program->Run(arguments.sources, {out ? &*out : nullptr, out ? 1U : 0U}, true);
  } catch (const nb::python_error& error) {
    if (!error.matches(RefusalType())) throw;
    return {};
  }
}

nb::object Dispatcher::GraphFor(nb::handle args, nb::handle kwargs) {
  Arguments arguments(args, kwargs, takes_lists_);
  const auto entry = arguments.Read() ? Find(nb::find(this), arguments) : std::nullopt;
  if (!entry) throw nb::type_error("the library cannot read one of the arguments");
  return entry->graph;
}

std::optional<Dispatcher::Entry> Dispatcher::Find(nb::handle self, const Arguments& arguments) {
  if (const auto signature = signatures_.find(arguments.key); signature != signatures_.end()) {
    const auto& [needs, entries] = signature->second;
    const auto found =
        needs.values || needs.shapes ? entries.find(arguments.Details(needs)) : entries.begin();
    if (found != entries.end()) {
      std::optional<Entry> entry = found->second;
      if (entry->guard.is_none() || entry->guard().is(Py_True)) return entry;
    }
  }
  return Trace(self, arguments);
}

std::optional<Dispatcher::Entry> Dispatcher::Trace(nb::handle self, const Arguments& arguments) {
  const nb::object keywords =
      Own(arguments.kwargs.is_valid() ? PyDict_Copy(arguments.kwargs.ptr()) : PyDict_New());
  keywords.attr("pop")("out", nb::none());
  const nb::object graph = self.attr("_trace")(arguments.args, keywords);
  if (graph.is_none()) return {};
  nb::list keyed;
  for (const Operand& operand : arguments.sources) {
    if (operand.kind == Kind::kConstant) keyed.append(operand.object);
  }
  Entry made{.graph = graph, .guard = nb::none(), .keyed = keyed};
  Needs asked;
  if (!nb::try_cast(graph, made.form)) {
    made.compiled = graph.attr("program");
    made.program = nb::cast<Program*>(made.compiled);
    made.constants = nb::tuple(graph.attr("constants"));
    made.guard = graph.attr("guard");
    asked = {nb::cast<bool>(graph.attr("needs_values")),
             nb::cast<bool>(graph.attr("needs_shapes"))};
  }

  // Releasing an entry can run Python code, so that waits until the tables are whole again.
  decltype(signatures_) old_signatures;
  decltype(Traces::entries) old_entries;
  if (signatures_.size() >= kMaxSignatures) old_signatures.swap(signatures_);
  auto& [needs, entries] = signatures_[arguments.key];
  if (asked.values > needs.values || asked.shapes > needs.shapes ||
      entries.size() >= kMaxSignatures) {
    old_entries.swap(entries);
  }
  needs = {needs.values || asked.values, needs.shapes || asked.shapes};
  const auto replaced = std::exchange(entries[arguments.Details(needs)], made);
  return made;
}

}  // namespace foothill::python
