// Array operators are those that are not element-wise: they have any number of inputs and outputs,
// and rules of their own for shapes. Each is one function that checks a call, says what its
// results are like, and leaves the work for phase two.
#pragma once

#include <functional>
#include <optional>

#include "core/status.h"
#include "engine/array/tensors.h"

namespace foothill {

class ArrayCall;

/// Generated from the operator's `ops.toml`.
struct ArrayOperator {
  const char* name;
  DTypeSet dtypes;  // That an input tensor may have, other than an index or a mask.

  /// It must neither read tensor data nor keep an address, which may change between runs.
  Status (*plan)(ArrayCall& call);
};

/// One use of an array operator, with its own copy of every argument.
class ArrayCall {
 public:
  /// It is skipped if every result is empty. No input overlaps an output, and each output has its
  /// result's dtype, shape and layout. If it fails, it must have written nothing.
  using Work = std::function<Status(Tensors&)>;

  /// Told the layout of each output whose size depended on the data, by its place in `tensors`.
  using Resized = std::function<void(size_t, const View&)>;

  explicit ArrayCall(const ArrayOperator& op) : op_(op) {}

  // For the front end.

  void AddScalarTensor(const char* name, const Scalar& value);
  void AddNumber(const char* name, const Scalar& value) { numbers_.emplace_back(name, value); }
  void AddIntegers(const char* name, std::vector<int64_t> values);
  Status Prepare();
  Status Run(const Resized& resized) const;

  Tensors tensors;
  std::string text;
  std::optional<DType> dtype;  // The argument of that name, unless it is ACL_DT_UNDEFINED.

  // For the operator.

  const NamedView& operator[](std::string_view key) const { return tensors[key]; }
  const Scalar* FindNumber(std::string_view name) const;
  const Scalar& Number(std::string_view name) const;
  int64_t Integer(std::string_view name) const { return Number(name).integer(); }

  /// False if the operator has no such parameter.
  bool Flag(std::string_view name) const;

  /// Empty if it is null, or if the operator has no such parameter.
  std::span<const int64_t> Integers(std::string_view name) const;

  /// The dtype of an output, unless it is open.
  std::optional<DType> DTypeOfOutput(std::string_view key) const;

  /// Declares a result, which is converted to the output's dtype. The output must have its shape,
  /// or room for it if it is delivered. One element fits any shape of one element.
  Status Expect(const NamedView& output, const Dims& shape, DType result,
                Layout layout = Layout::kContiguous);

  /// After Expect: an open output gets this dtype, and the result is converted to it.
  void DeliverAs(const NamedView& output, DType delivered);

  /// Spares a copy of `self` if `out` is the same view, which the work must then allow for.
  void AllowInPlace();

  /// For work that checks the inputs' values, which can be wrong even if every result is empty.
  void RunEvenIfEmpty() { runs_if_empty_ = true; }

  /// Ends a plan. `work` may return nothing if it cannot fail.
  template <class Function>
  Status Then(Function work) {
    if constexpr (std::is_void_v<std::invoke_result_t<Function, Tensors&>>) {
      work_ = [work](Tensors& given) { return work(given), Status(); };
    } else {
      work_ = work;
    }
    return {};
  }

 private:
  Status RunWork(const Resized& resized) const;

  const ArrayOperator& op_;
  std::vector<std::pair<std::string_view, Scalar>> numbers_;
  std::vector<std::pair<std::string_view, std::vector<int64_t>>> integers_;
  std::vector<Array> constants_;
  Work work_;
  bool runs_if_empty_ = false;
};

}  // namespace foothill
