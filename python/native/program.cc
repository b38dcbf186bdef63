#include "native/program.h"

#include <algorithm>

#include "native/entry_call.h"
#include "native/expression.h"
#include "native/numpy_arrays.h"
#include "native/torch_tensors.h"

namespace foothill::python {
namespace {

/// Sizes that do not broadcast are left for the operator to refuse.
void Broadcast(Layout& result, const Layout& input) {
  if (const int more = input.rank - result.rank; more > 0) {
    std::copy_backward(result.shape, result.shape + result.rank, result.shape + input.rank);
    std::fill_n(result.shape, more, 1);
    result.rank = input.rank;
  }
  int64_t* sizes = result.shape + (result.rank - input.rank);
  for (int axis = 0; axis < input.rank; ++axis) {
    if (sizes[axis] == 1) sizes[axis] = input.shape[axis];
  }
}

int Index(nb::handle value, size_t end, int lowest = 0) {
  const int index = nb::cast<int>(value);
  if (index < lowest || index >= static_cast<int>(end)) throw nb::index_error("no such node");
  return index;
}

}  // namespace

const DType& DTypeNamed(nb::handle name) {
  const DType* dtype = FindDType(nb::cast<const char*>(name));
  if (dtype == nullptr) throw nb::type_error("no such dtype");
  return *dtype;
}

void CheckOutput(const Operand& out, const DType& dtype) {
  if (!out.is_array()) throw nb::type_error("`out` must be an array that the library can write");
  if (!out.writable) Refuse("`out` must be writable, but is read-only");
  if (out.dtype->kind() >= dtype.kind()) return;
  Refuse(std::string("`out` must have a dtype of the kind of ") + dtype.name +
         " or a higher one, but has " + out.dtype->name);
}

Program::Program(nb::handle graph)
    : kind_(nb::cast<bool>(graph.attr("is_torch")) ? Kind::kTorch : Kind::kNumPy),
      fuses_(nb::cast<bool>(graph.attr("fuses"))),
      gives_tuple_(nb::cast<bool>(graph.attr("gives_tuple"))) {
  for (const nb::handle given : graph.attr("nodes")) {
    Node node{nb::cast<const char*>(given.attr("name"))};
    if (!given.attr("dtype").is_none()) node.dtype = &DTypeNamed(given.attr("dtype"));
    if (nb::hasattr(given, "source")) {
      node.source = Index(given.attr("source"), INT32_MAX);
      node.as_tensor = nb::cast<bool>(given.attr("as_tensor"));
      source_count_ = std::max<size_t>(source_count_, node.source + 1);
    } else {
      for (const nb::handle argument : given.attr("arguments")) {
        node.arguments.push_back(Index(argument, nodes_.size(), -1));
      }
    }
    nodes_.push_back(std::move(node));
  }
  for (const nb::handle result : graph.attr("results")) {
    const int node = Index(result, nodes_.size());
    results_.push_back({node, &DTypeNamed(graph.attr("nodes")[node].attr("dtype"))});
  }
  if (results_.empty()) throw nb::value_error("a graph needs a result");
  if (const nb::object entry = graph.attr("entry_point"); !entry.is_none()) {
    entry_ = &FindEntryPoint(nb::cast<const char*>(entry));
  }
}

nb::object Program::Run(std::span<const Operand> sources, std::span<const Operand> outs) const {
  CheckArguments(sources, outs);
  const bool alone = SuitsEntryPoint(sources, outs);
  if (!alone && !fuses_) return {};
  nb::object result = alone ? RunEntryPoint(sources, outs) : RunExpression(sources, outs);
  for (const Operand& out : outs) {
    if (out.kind == Kind::kTorch) MarkWritten(out.object);
  }
  return result;
}

void Program::CheckArguments(std::span<const Operand> sources,
                             std::span<const Operand> outs) const {
  if (sources.size() < source_count_) throw nb::type_error("too few arguments");
  for (const Node& node : nodes_) {
    if (node.source < 0) continue;
    const Operand& source = sources[node.source];
    if (source.kind == Kind::kOther || (source.is_array() && source.dtype != node.dtype)) {
      throw nb::type_error("an argument is not what the function was traced with");
    }
  }
  if (outs.empty()) return;
  if (outs.size() != results_.size()) {
    Refuse("`out` must have " + std::to_string(results_.size()) +
           " arrays, one for each result, but has " + std::to_string(outs.size()));
  }
  for (size_t i = 0; i < outs.size(); ++i) CheckOutput(outs[i], *results_[i].dtype);
}

bool Program::SuitsEntryPoint(std::span<const Operand> sources,
                              std::span<const Operand> outs) const {
  if (entry_ == nullptr || std::ranges::any_of(sources, &Operand::is_lazy)) return false;
  return outs.empty() || (!outs[0].is_lazy() && outs[0].dtype == results_[0].dtype);
}

nb::object Program::RunEntryPoint(std::span<const Operand> sources,
                                  std::span<const Operand> outs) const {
  EntryCall call(*entry_);
  Layout layout;
  for (const int argument : nodes_.back().arguments) {
    if (argument < 0) {
      call.Add(Operand(Py_None));
      continue;
    }
    const Node& leaf = nodes_[argument];
    const Operand& source = sources[leaf.source];
    call.Add(source, leaf.dtype);
    if (source.is_array()) Broadcast(layout, source);
  }
  if (!outs.empty()) {
    call.AddTensor(outs[0]);
    call.Run();
    return nb::borrow(outs[0].object);
  }
  layout.dtype = results_[0].dtype;
  nb::object array = NewArray(kind_, layout, sources);
  call.AddTensor(layout);
  call.Run();
  return Finish(std::move(array), layout);
}

nb::object Program::RunExpression(std::span<const Operand> sources,
                                  std::span<const Operand> outs) const {
  Expression expression;
  std::vector<foothillValue> values;
  std::vector<foothillValue> arguments;
  values.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    if (node.source < 0) {
      arguments.clear();
      for (const int i : node.arguments) arguments.push_back(i < 0 ? FOOTHILL_NO_VALUE : values[i]);
      values.push_back(expression.Apply(node.name.c_str(), arguments));
    } else if (const Operand& source = sources[node.source]; source.is_array()) {
      values.push_back(expression.AddArray(source));
    } else {
      const Element number(source.object, node.dtype, node.name.c_str());
      values.push_back(expression.AddNumber(number, node.as_tensor));
    }
  }

  std::vector<nb::object> arrays;
  std::vector<Layout> layouts;
  for (size_t i = 0; i < results_.size(); ++i) {
    const foothillValue value = values[results_[i].node];
    if (outs.empty()) {
      Layout& layout = layouts.emplace_back(expression.Describe(value));
      layout.dtype = results_[i].dtype;
      arrays.push_back(NewArray(kind_, layout, sources));
      expression.WriteTensor(value, layout);
    } else {
      arrays.push_back(nb::borrow(outs[i].object));
      expression.WriteArray(value, outs[i]);
    }
  }
  expression.Run();

  for (size_t i = 0; i < layouts.size(); ++i) arrays[i] = Finish(std::move(arrays[i]), layouts[i]);
  if (!gives_tuple_) return arrays[0];
  nb::list all;
  for (const nb::object& array : arrays) all.append(array);
  return nb::tuple(all);
}

/// As with NumPy's functions, a new result of rank 0 is a scalar.
nb::object Program::Finish(nb::object array, const Layout& layout) const {
  if (kind_ == Kind::kNumPy && layout.rank == 0) return ToNumPyScalar(std::move(array));
  return array;
}

}  // namespace foothill::python
