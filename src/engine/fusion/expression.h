// A graph of operator calls on tensors and scalars, checked as it grows.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/call.h"

namespace foothill {

using ValueId = int32_t;

/// A tensor, a scalar, or the result of a call.
struct ExpressionValue {
  View view;  // A result is dense and has no data; a scalar has rank 0.
  std::optional<Scalar> scalar = {};
  std::optional<Call> call = {};  // Not yet checked. Each input's `source` is its ValueId.

  bool is_tensor() const { return !scalar && !call; }
};

struct ExpressionOutput {
  ValueId value;  // It broadcasts to the view, and is converted to its dtype.
  View view;
  const char* name;
};

/// Values come after those that they are made of. Equal scalars are one value, and so are equal
/// calls.
class Expression {
 public:
  static constexpr int kMaxValues = 1 << 14;
  static constexpr int kMaxOutputs = 1 << 8;

  Status AddTensor(const View& view, ValueId& id);
  Status AddScalar(const Scalar& scalar, ValueId& id);

  /// `call` lacks only its output. Its inputs come from AsOperand.
  Status AddCall(Call call, ValueId& id);

  Status AddOutput(const ExpressionOutput& output);

  Operand AsOperand(const char* name, ValueId id) const;

  int size() const { return static_cast<int>(values_.size()); }
  const ExpressionValue& operator[](ValueId id) const { return values_[id]; }
  std::span<const ExpressionOutput> outputs() const { return outputs_; }

  // For giving the tensors other data.
  View& tensor_view(ValueId id) { return values_[id].view; }
  View& output_view(int index) { return outputs_[index].view; }

 private:
  Status Append(const ExpressionValue& value, ValueId& id);

  /// `key` says all that there is to know about `value`.
  Status Intern(const std::string& key, const ExpressionValue& value, ValueId& id);

  std::vector<ExpressionValue> values_;
  std::vector<ExpressionOutput> outputs_;
  std::map<std::string, ValueId> interned_;
};

}  // namespace foothill
