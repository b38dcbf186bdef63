#include "native/program.h"

#include <algorithm>
#include <optional>

#include "native/entry_call.h"
#include "native/expression.h"
#include "native/values.h"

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

void CheckOutput(const Operand& out, const DType& dtype) {
  if (!out.is_array() || out.kind == Kind::kNumPyScalar)
    throw nb::type_error("`out` must be an array that the library can write");
  if (!out.writable) Refuse("`out` must be writable, but is read-only");
  if (out.kind == Kind::kNumPy && out.dtype->code == dlpack::kUInt && dtype.code == dlpack::kInt) {
    Refuse(std::string("`out` must have a dtype with a sign, as ") + dtype.name + " is, but has " +
           out.dtype->name);
  }
  if (out.dtype->kind >= dtype.kind) return;
  Refuse(std::string("`out` must have a dtype of the kind of ") + dtype.name +
         " or a higher one, but has " + out.dtype->name);
}

}  // namespace

Program::Program(nb::handle graph)
    : kind_(nb::cast<bool>(graph.attr("is_torch")) ? Kind::kTorch : Kind::kNumPy),
      gives_tuple_(nb::cast<bool>(graph.attr("gives_tuple"))) {
  for (const nb::handle given : graph.attr("nodes")) {
    Node node{nb::cast<const char*>(given.attr("name"))};
    const nb::object dtype = given.attr("dtype");
    if (!dtype.is_none() && nb::len(dtype) > 0) node.dtype = &DTypeNamed(dtype);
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
  for (const nb::handle ban : graph.attr("bans")) {
    const nb::object value = ban[0];
    const bool is_leaf = nb::isinstance<nb::int_>(value);
    bans_.push_back({is_leaf ? Index(value, source_count_) : -1,
                     is_leaf ? nullptr : std::make_unique<Program>(value), nb::cast<double>(ban[1]),
                     nb::cast<double>(ban[2]), nb::cast<const char*>(ban[3])});
  }
  if (results_.empty()) throw nb::value_error("a graph needs a result");
  if (const nb::object entry = graph.attr("entry_point"); !entry.is_none()) {
    entry_ = &FindEntryPoint(nb::cast<const char*>(entry));
  }
}

nb::object Program::Run(Operands sources, Operands outs, bool is_matched) {
  if (!is_matched || !outs.empty()) CheckArguments(sources, outs);
  if (!bans_.empty()) CheckValues(sources);

  std::optional<ChosenEngine> engine(std::in_place);
  std::unique_ptr<PreparedCall> call = recent_.Take(sources, outs);
  CallRun arrays(*call, sources, outs);
  if (!call->is_planned) {
    call->kind = kind_;
    SuitsEntryPoint(sources, outs) ? PlanEntryPoint(call->executor, arrays)
                                   : PlanExpression(call->executor, arrays);
  }
  engine.reset();
  nb::object result = arrays.Run(gives_tuple_);
  recent_.Keep(std::move(call));
  return result;
}

void Program::CheckArguments(Operands sources, Operands outs) const {
  if (sources.size() < source_count_) throw nb::type_error("too few arguments");
  for (const Node& node : nodes_) {
    if (node.source < 0) continue;
    const Operand& source = sources[node.source];
    if (!source.is_readable() || (source.is_array() && source.dtype != node.dtype)) {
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

void Program::CheckValues(Operands sources) const {
  for (const Ban& ban : bans_) {
    const nb::object computed = ban.value ? ban.value->Run(sources, {}) : nb::object();
    const nb::object found = ban.value ? FindValueIn(Operand(computed), ban.low, ban.high)
                                       : FindValueIn(sources[ban.source], ban.low, ban.high);
    if (found.is_valid()) Refuse(ban.rule + ", but has " + nb::repr(found).c_str());
  }
}

bool Program::SuitsEntryPoint(Operands sources, Operands outs) const {
  if (entry_ == nullptr || std::ranges::any_of(sources, &Operand::is_lazy)) return false;
  return outs.empty() || (!outs[0].is_lazy() && outs[0].dtype == results_[0].dtype);
}

void Program::PlanEntryPoint(Executor& executor, CallRun& arrays) const {
  EntryCall call(*entry_, executor);
  Layout result;
  for (const int argument : nodes_.back().arguments) {
    if (argument < 0) {
      call.AddValue(Py_None);
    } else if (const Node& leaf = nodes_[argument]; arrays.sources[leaf.source].is_array()) {
      call.AddArray(arrays.sources[leaf.source], leaf.source);
      Broadcast(result, arrays.sources[leaf.source]);
    } else {
      call.AddValue(arrays.sources[leaf.source].object, leaf.dtype);
    }
  }
  result.dtype = results_[0].dtype;
  call.AddArray(
      arrays.outs.empty() ? arrays.AddResult(result, arrays.sources, true) : arrays.outs[0],
      arrays.Slot(0));
  call.Plan();
}

void Program::PlanExpression(Executor& executor, CallRun& arrays) const {
  ExpressionWriter expression(executor);
  std::vector<foothillValue> values;
  std::vector<foothillValue> arguments;
  values.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    if (node.source < 0) {
      arguments.clear();
      for (const int i : node.arguments) arguments.push_back(i < 0 ? FOOTHILL_NO_VALUE : values[i]);
      values.push_back(expression.Apply(node.name.c_str(), arguments));
    } else if (const Operand& source = arrays.sources[node.source]; source.is_array()) {
      values.push_back(expression.AddArray(source, node.source));
    } else {
      const Element number(source.object, node.dtype, node.name.c_str());
      values.push_back(expression.AddNumber(number, node.as_tensor));
    }
  }
  for (size_t i = 0; i < results_.size(); ++i) {
    const foothillValue value = values[results_[i].node];
    if (arrays.outs.empty()) {
      Layout result = expression.Describe(value);
      result.dtype = results_[i].dtype;
      expression.Write(value, arrays.AddResult(result, arrays.sources, true), arrays.Slot(i));
    } else {
      expression.Write(value, arrays.outs[i], arrays.Slot(i));
    }
  }
  expression.Plan();
}

}  // namespace foothill::python
