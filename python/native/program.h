#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "native/operand.h"

namespace foothill::python {

/// A traced Graph (see _graph.py), ready to run on arrays of any shape and layout.
class Program {
 public:
  explicit Program(nb::handle graph);

  /// `outs` is empty or has an array for each result. Returns an array or a tuple; or nothing, if
  /// the operator does not fuse and the arrays do not suit it as they are.
  nb::object Run(std::span<const Operand> sources, std::span<const Operand> outs) const;

 private:
  struct Node {
    std::string name;  // Of a step's operator, or of a leaf's parameter.
    int source = -1;   // Of a leaf.
    const DType* dtype = nullptr;
    bool as_tensor = false;
    std::vector<int> arguments = {};  // Of a step. -1 is None.
  };

  struct Result {
    int node;
    const DType* dtype;
  };

  void CheckArguments(std::span<const Operand> sources, std::span<const Operand> outs) const;
  bool SuitsEntryPoint(std::span<const Operand> sources, std::span<const Operand> outs) const;
  nb::object RunEntryPoint(std::span<const Operand> sources, std::span<const Operand> outs) const;
  nb::object RunExpression(std::span<const Operand> sources, std::span<const Operand> outs) const;
  nb::object Finish(nb::object array, const Layout& layout) const;

  std::vector<Node> nodes_;
  std::vector<Result> results_;
  size_t source_count_ = 0;
  const catalog::EntryPoint* entry_ = nullptr;  // If one call does it all.
  Kind kind_;
  bool fuses_;
  bool gives_tuple_;
};

/// Refuses an array that cannot take a result of `dtype`.
void CheckOutput(const Operand& out, const DType& dtype);

/// Throws unless it is the name of one.
const DType& DTypeNamed(nb::handle name);

}  // namespace foothill::python
