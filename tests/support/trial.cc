#include "support/trial.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "support/expect.h"

namespace foothill::testing {
namespace {

using catalog::Role;

constexpr int64_t kPaletteSize = 7;

struct Input {
  Role role;
  aclDataType dtype;
  Shape shape;
  std::vector<Value> palette;  // OperatorCase::width values for each entry.

  /// One value, which is not narrowed to a half type.
  bool single() const { return role == Role::kScalarInput || shape.empty(); }
  int64_t entries() const { return single() ? 1 : kPaletteSize; }

  /// The entry that stands at an offset in the input's memory.
  int64_t EntryAt(int64_t offset) const {
    return static_cast<int64_t>((offset * 0x9e3779b97f4a7c15 >> 40) % entries());
  }
};

/// PyTorch's result_type: scalars, then rank-0 tensors, then the rest, each group giving way to
/// the next unless it is of a higher kind.
aclDataType CommonDType(const std::vector<Input>& inputs) {
  std::optional<aclDataType> groups[3];
  for (const Input& input : inputs) {
    if (input.role == Role::kCondition) continue;
    constexpr aclDataType kDefaults[] = {ACL_BOOL, ACL_INT64, ACL_FLOAT, ACL_COMPLEX64};
    const bool scalar = input.role == Role::kScalarInput;
    auto& group = groups[scalar ? 0 : input.shape.empty() ? 1 : 2];
    const aclDataType dtype =
        scalar ? kDefaults[static_cast<int>(Info(input.dtype).family)] : input.dtype;
    group = PromoteTypes(group.value_or(dtype), dtype);
  }
  aclDataType common = ACL_BOOL;
  for (const auto& group : groups) {
    if (!group) continue;
    if (Info(*group).family >= Info(common).family) {
      common = *group;
    } else if (Info(*group).family == Family::kFloat) {
      common = PromoteTypes(*group, ACL_COMPLEX32);
    }
  }
  return common;
}

class Trial {
 public:
  Trial(const catalog::EntryPoint& entry, uint64_t seed, TrialOptions options)
      : entry_(entry), record_(CaseOf(entry.op)), random_(seed), options_(options) {}

  void Run() {
    do {
      DrawShapes();
    } while (!DrawDTypes());
    for (Input& input : inputs_) {
      input.palette.resize(input.entries() * record_.width);
      for (Value& value : input.palette) {
        value = record_.DrawValue(random_, input.dtype, point_.dtype);
      }
    }
    const Tensor table = MakeTable();
    if (::testing::Test::HasFailure()) return;
    if (options_.every_target) return OnEveryTarget([&] { CheckLayout(table); });
    CheckLayout(table);
  }

 private:
  void DrawShapes() {
    const bool vectors = record_.width > 1;
    Shape full =
        options_.plain ? Shape{options_.count} : random_.AnyShape(vectors ? 7 : 8, options_.count);
    dim_ = vectors ? -random_.Between(1, std::ssize(full) + 1) : 0;
    if (vectors) full.insert(full.end() + (dim_ + 1), record_.width);

    inputs_.clear();
    out_shape_ = record_.fills_out ? full : Shape();
    for (const catalog::Parameter& parameter : entry_.parameters) {
      if (!parameter.is_input()) continue;
      Shape shape = parameter.role == Role::kScalarInput ? Shape() : full;
      const bool shrinks = parameter.is_tensor() && !parameter.is_output();
      if (shrinks && !options_.plain && random_.OneIn(2)) Shrink(shape);
      if (shape.size() > out_shape_.size()) {
        out_shape_.insert(out_shape_.begin(), shape.size() - out_shape_.size(), 1);
      }
      std::transform(shape.rbegin(), shape.rend(), out_shape_.rbegin(), out_shape_.rbegin(),
                     [](int64_t own, int64_t so_far) { return own == 1 ? so_far : own; });
      inputs_.push_back({parameter.role, ACL_FLOAT, shape, {}});
    }
  }

  /// Makes a shape that broadcasts to the given one.
  void Shrink(Shape& shape) {
    for (int64_t axis = -std::ssize(shape); axis < 0; ++axis) {
      if (axis != dim_ && random_.OneIn(3)) shape.end()[axis] = 1;
    }
    while (std::ssize(shape) > -dim_ && random_.OneIn(3)) shape.erase(shape.begin());
  }

  /// False if the record skips the dtypes that were drawn.
  bool DrawDTypes() {
    const aclDataType first = options_.dtype.value_or(random_.Pick(record_.dtypes));
    bool integral_tensors = true;
    for (Input& input : inputs_) {
      if (input.role == Role::kCondition) {
        input.dtype = ACL_BOOL;
        continue;
      }
      const bool same = options_.dtype || record_.promotes == Promotes::kNever || random_.OneIn(2);
      input.dtype = same ? first : random_.Pick(record_.dtypes);
      if (input.role != Role::kScalarInput) integral_tensors &= Info(input.dtype).is_integral();
    }
    std::optional<aclDataType> out;
    if (record_.converts_result && random_.OneIn(3)) out = random_.Pick(AllDTypes());
    if (InPlace()) out = inputs_[0].dtype;

    aclDataType dtype = CommonDType(inputs_);
    if (dtype == ACL_DOUBLE && std::ranges::count(record_.dtypes, dtype) == 0) return false;
    if (record_.promotes == Promotes::kToFloat && Info(dtype).is_integral()) dtype = ACL_FLOAT;
    if (record_.promotes == Promotes::kToBool) dtype = ACL_BOOL;
    const aclDataType whatever_out = dtype;
    if (integral_tensors && !Info(dtype).is_integral() && out && Info(*out).part == ACL_DOUBLE) {
      dtype = PromoteTypes(dtype, ACL_DOUBLE);
    }
    point_ = {dtype, {}, {}};
    attributes_.clear();
    for (const catalog::Parameter& parameter : entry_.parameters) {
      if (parameter.is_input() || parameter.is_output()) continue;
      attributes_.push_back(record_.DrawAttribute(random_, parameter, dtype));
      point_.attributes.push_back(AttributeValue(attributes_.back(), parameter.role, dtype));
    }
    result_dtype_ = record_.ResultOf(point_);
    if (result_dtype_ == ACL_BOOL) point_.dtype = whatever_out;
    out_dtype_ = out.value_or(result_dtype_);

    // Here the precision depends on the scalar's value or on the mode, which the arithmetic tests
    // cover.
    const bool has_scalar = std::ranges::count(inputs_, Role::kScalarInput, &Input::role) > 0;
    if ((has_scalar || record_.keeps_integers) && integral_tensors &&
        !Info(result_dtype_).is_integral() && Info(out_dtype_).family == Family::kInteger) {
      return false;
    }
    Family highest = Family::kBool;
    for (const Input& input : inputs_) highest = std::max(highest, Info(input.dtype).family);
    return !record_.skips || !record_.skips(highest, out_dtype_);
  }

  Args Arrange(const catalog::EntryPoint& entry, const Args& inputs, const Tensor& out,
               int64_t dim) const {
    Args args;
    auto input = inputs.begin();
    auto attribute = attributes_.begin();
    for (const catalog::Parameter& parameter : entry.parameters) {
      args.push_back(parameter.is_input() ? *input++ : parameter.is_output() ? out : *attribute++);
      if (parameter.role == Role::kInt && record_.width > 1) args.back() = dim;
    }
    return args;
  }

  bool InPlace() const { return inputs_[0].role == Role::kInOut; }

  /// The form of the entry point that writes to a separate output.
  const catalog::EntryPoint& OutOfPlace() const {
    return InPlace() ? Entry(entry_.name + strlen("Inplace")) : entry_;
  }

  bool AllIntegral() const {
    return std::ranges::all_of(inputs_,
                               [](const Input& input) { return Info(input.dtype).is_integral(); });
  }

  /// The dtype in which the reference sees an input.
  aclDataType HeldAs(const Input& input) const {
    const bool stays_whole = Info(point_.dtype).is_integral() || result_dtype_ == ACL_BOOL;
    if (record_.keeps_integers && AllIntegral() && stays_whole) return input.dtype;
    const bool wide = input.single() && !record_.narrows_singles;
    return wide ? ScalarPrecision(point_.dtype) : point_.dtype;
  }

  /// Row r has the result for the entries that are the digits of r, first input lowest. It is in
  /// the dtype of the output under test.
  Tensor MakeTable() {
    int64_t rows = 1;
    for (const Input& input : inputs_) rows *= input.entries();
    const bool all_single = std::ranges::all_of(inputs_, &Input::single);
    const Shape shape = all_single ? Shape() : Shape{rows, record_.width};

    Args operands;
    std::vector<Point> points(rows, point_);
    int64_t weight = 1;
    for (const Input& input : inputs_) {
      const aclDataType held = HeldAs(input);
      std::vector<Value> values;
      for (int64_t i = 0; i < rows * record_.width; ++i) {
        const int64_t entry = i / record_.width / weight % input.entries();
        values.push_back(input.palette[entry * record_.width + i % record_.width]);
        points[i / record_.width].inputs.push_back(Converted(values.back(), input.dtype, held));
      }
      weight *= input.entries();
      operands.push_back(input.role == Role::kScalarInput
                             ? Arg(Scalar{values[0], input.dtype})
                             : Tensor::Of(input.dtype, input.single() ? Shape() : shape, values));
    }
    const Tensor out(result_dtype_, shape);
    const Args args = Arrange(OutOfPlace(), operands, out, -1);
    SCOPED_TRACE(Describe(OutOfPlace().name, args));
    const ScopedSettings settings(1, "baseline");
    Invoke(OutOfPlace().name, args);

    std::vector<Value> results = out.Values();
    auto got = results.begin();
    for (const Point& point : points) {
      for (const Expected& expected : record_.Expect(point)) {
        EXPECT_LE(UlpError(*got, expected, result_dtype_), DeclaredBound(entry_, result_dtype_))
            << ToString(*got) << " for " << ToString(expected.value) << " from "
            << ToString(point.inputs.front()) << " ... " << ToString(point.inputs.back());
        *got = Converted(*got, result_dtype_, out_dtype_);
        ++got;
      }
    }
    return Tensor::Of(out_dtype_, shape, results);
  }

  Tensor DrawTensor(aclDataType dtype, const Shape& shape, bool may_repeat) {
    if (!options_.plain) {
      return random_.AnyView(dtype, shape, may_repeat, static_cast<int>(std::ssize(shape) + dim_));
    }
    return {dtype, shape, RowMajor(shape),
            static_cast<int>(random_.Between(0, 7)) * Info(dtype).size};
  }

  /// The first components of a tensor's vectors: the tensor itself if the width is 1.
  Tensor Firsts(const Tensor& tensor) const {
    Shape shape = tensor.shape();
    if (dim_ != 0) shape.end()[dim_] = 1;
    return tensor.View(shape, tensor.strides());
  }

  int64_t ComponentStride(const Tensor& tensor) const {
    return dim_ == 0 ? 0 : tensor.strides().end()[dim_];
  }

  void Fill(const Input& input, const Tensor& tensor) const {
    const Tensor palette = Tensor::Of(input.dtype, {std::ssize(input.palette)}, input.palette);
    const int64_t size = tensor.element_size();
    const int64_t step = ComponentStride(tensor);
    for (const int64_t offset : Firsts(tensor).Offsets(Firsts(tensor).shape())) {
      for (int i = 0; i < record_.width; ++i) {
        std::memcpy(tensor.data<std::byte>() + (offset + i * step) * size,
                    palette.data<std::byte>() + (input.EntryAt(offset) * record_.width + i) * size,
                    size);
      }
    }
  }

  void CheckLayout(const Tensor& table) {
    const Tensor out = DrawTensor(out_dtype_, out_shape_, false);
    const Shape shape = Firsts(out).shape();
    Shape rows(Count(shape));
    Args operands;
    int64_t weight = 1;
    for (const Input& input : inputs_) {
      if (input.role == Role::kScalarInput) {
        operands.emplace_back(Scalar{input.palette[0], input.dtype});
        continue;
      }
      const Tensor tensor =
          input.role == Role::kInOut ? out : DrawTensor(input.dtype, input.shape, true);
      Fill(input, tensor);
      const Shape offsets = Firsts(tensor).Offsets(shape);
      for (size_t i = 0; i < rows.size(); ++i) rows[i] += weight * input.EntryAt(offsets[i]);
      weight *= input.entries();
      operands.emplace_back(tensor);
    }

    const int64_t dim = random_.OneIn(2) ? dim_ : dim_ + std::ssize(inputs_[0].shape);
    const Args args = Arrange(entry_, operands, out, dim);
    SCOPED_TRACE(Describe(entry_.name, args));
    const Args longer = options_.repeated_to > 0 ? Repeated(operands) : Args();
    const bool on_cpu = rows.empty() || (AllIntegral() && !Info(point_.dtype).is_integral());
    ASSERT_EQ(Invoke(entry_.name, args).launches, on_cpu ? 0 : record_.Launches(point_.dtype));
    for (const Arg& arg : args) ASSERT_TRUE(!arg.tensor() || arg.tensor()->GuardsIntact());
    Compare(out, table, rows);
    if (options_.repeated_to > 0) CheckRepeated(longer, out);
  }

  Args Repeated(Args operands) {
    for (Arg& arg : operands) {
      if (!arg.tensor()) continue;
      const Tensor& period = *arg.tensor();
      const Tensor longer = DrawTensor(period.dtype(), {options_.repeated_to}, false);
      for (int64_t start = 0; start < options_.repeated_to; start += options_.count) {
        std::memcpy(longer.at(start), period.at(), PeriodBytes(longer, start));
      }
      arg = longer;
    }
    return operands;
  }

  int64_t PeriodBytes(const Tensor& tensor, int64_t start) const {
    return std::min(options_.count, options_.repeated_to - start) * tensor.element_size();
  }

  void CheckRepeated(const Args& operands, const Tensor& period) {
    const Tensor out = InPlace() ? operands[0].tensor().value()
                                 : DrawTensor(out_dtype_, {options_.repeated_to}, false);
    const Args args = Arrange(entry_, operands, out, 0);
    SCOPED_TRACE(Describe(entry_.name, args));
    Invoke(entry_.name, args);
    ASSERT_TRUE(out.GuardsIntact());
    for (int64_t start = 0; start < options_.repeated_to; start += options_.count) {
      ASSERT_EQ(std::memcmp(out.at(start), period.at(), PeriodBytes(out, start)), 0)
          << "the period from element " << start << " on differs";
    }
  }

  void Compare(const Tensor& out, const Tensor& table, const Shape& rows) const {
    const Shape offsets = Firsts(out).Offsets(Firsts(out).shape());
    const int64_t size = out.element_size();
    const int64_t step = ComponentStride(out);
    for (size_t at = 0; at < rows.size(); ++at) {
      for (int i = 0; i < record_.width; ++i) {
        const std::byte* got = out.data<std::byte>() + (offsets[at] + i * step) * size;
        std::byte* want = table.data<std::byte>() + (rows[at] * record_.width + i) * size;
        if (std::memcmp(got, want, size) == 0) continue;
        ASSERT_TRUE(Identical(Decode(out_dtype_, got), Decode(out_dtype_, want)))
            << "element " << at << " is " << ToString(Decode(out_dtype_, got)) << ", not "
            << ToString(Decode(out_dtype_, want));
        std::memcpy(want, got, size);  // Another NaN. Remembering it keeps the loop fast.
      }
    }
  }

  const catalog::EntryPoint& entry_;
  const OperatorCase& record_;
  Random random_;
  TrialOptions options_;

  std::vector<Input> inputs_;
  Args attributes_;
  Point point_{};    // Without inputs.
  int64_t dim_ = 0;  // Of the components, from the end; 0 if the width is 1.
  Shape out_shape_;
  aclDataType result_dtype_ = ACL_FLOAT;
  aclDataType out_dtype_ = ACL_FLOAT;
};

}  // namespace

void RunTrial(const catalog::EntryPoint& entry, uint64_t seed, TrialOptions options) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  Trial(entry, seed, options).Run();
}

}  // namespace foothill::testing
