// The tensors that operators work on, and the memory behind them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/scalar.h"
#include "core/status.h"
#include "core/view.h"
#include "runtime/memory.h"

namespace foothill {

class Planner;
class Producer;
struct Port;
struct Value;

/// A view of one of a plan's values, or a scalar in the place of one. While an operator plans,
/// `data` only tells where the view starts within its value.
struct Operand : View {
  explicit Operand(const char* parameter = nullptr) : name(parameter) {}

  /// Becomes another view of the same value.
  void Show(const View& view) { View::operator=(view); }
  Operand Showing(const View& view) const;

  /// "`self`", or "`tensors[2]`".
  std::string Label() const;
  /// "`self` of shape [2, 3]".
  std::string Describe() const;

  const char* name;
  int item = -1;              // In a list.
  bool is_condition = false;  // A kernel gets it as BOOL, whatever the call's dtype.
  int8_t nibble_axis = -1;    // Of an INT4 tensor, which is shown as INT8 with this axis halved.
  Value* value = nullptr;     // Null if the data never moves.
  const Producer* producer = nullptr;  // Of elements that lie nowhere. See Using::Reducing.
  std::optional<Scalar> scalar;
};

using Operands = std::span<const Operand>;

/// A piece of memory in a plan, as the operand that shows all of it.
struct Value : Operand {
  enum class Origin : uint8_t { kInput, kOutput, kTemporary };

  /// How the program named an argument.
  struct Descriptor {
    const void* handle = nullptr;
    size_t index = 0;  // Among the call's tensor parameters.
    size_t item = 0;
    int64_t offset_bytes = 0;
  };

  Value(Planner& owner, const char* parameter, Origin from)
      : Operand(parameter), planner(&owner), origin(from) {
    value = this;
  }
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;

  Planner* planner;  // Only while the plan is made.
  Origin origin;
  bool is_written = false;
  bool is_perhaps_used = false;  // A kernel may leave it alone.
  bool is_exclusive = false;     // No other such output may share its memory.
  Guarded guarded = Guarded::kNo;
  bool is_kernels_workspace = false;  // It is guarded only if the caller gives no workspace.
  int last_step = -1;
  Descriptor descriptor;
  void (*resize)(const void* handle, const View& view) = nullptr;  // Of an output's descriptor.
  std::byte* address = nullptr;      // Of an argument. Null until it has memory.
  int64_t place = -1;                // Of a temporary, in the workspace.
  int guard = -1;                    // Of a guarded one, among those.
  const Value* successor = nullptr;  // An output, written later, that may be this very view.
  Port* uses = nullptr;              // A list.
  Value* next_argument = nullptr;
};

enum class Layout : uint8_t {
  kContiguous,
  kAnyStrides,
  kDelivered,  // The size depends on the data. See engine/array/delivery.h.
};

/// The form in which a step takes an operand. Any other passes through a temporary.
struct Need {
  DType dtype;
  Dims shape;
  Layout layout;
  DType via;  // What the elements are converted to on their way.
};

/// A value that an operator writes.
struct Output : Value {
  using Value::Value;

  /// It will take the shape and dtype of its result.
  void Open();

  /// Declares the result, which is converted to the output's dtype. The output must have its shape,
  /// or room for it if it is delivered. One element fits any shape of one element.
  Status Expect(const Dims& result_shape, DType result, Layout layout = Layout::kContiguous);

  /// Its dtype, or `result` if it is open.
  DType DTypeOr(DType result) const { return is_open ? result : dtype; }

  bool is_open = false;
  Need need;  // Set by Expect.
};

inline constexpr DTypeSet kConditionDTypes = {DType::kBool, DType::kUInt8};

Status CheckDType(const Operand& view, DTypeSet dtypes);

/// An output must not overlap itself.
Status CheckWritable(const Operand& output);

}  // namespace foothill
