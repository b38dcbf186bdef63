#include "engine/array/call.h"

#include <stdexcept>

#include "core/overlap.h"
#include "engine/loop.h"
#include "engine/plan.h"
#include "runtime/profile.h"

namespace foothill {
namespace {

bool IsWritten(const NamedView& view) { return view.layout != Layout::kUnused; }

/// The items of a list may overlap: they are only written, in their order.
Status CheckOutputsApart(std::span<const NamedView> views) {
  for (size_t i = 0; i < views.size(); ++i) {
    if (!IsWritten(views[i]) || views[i].item >= 0 || views[i].data == nullptr) continue;
    for (const NamedView& other : views.subspan(i + 1)) {
      if (!IsWritten(other) || other.data == nullptr) continue;
      if (Overlaps(views[i], other) == Overlap::kNo) continue;
      return InvalidParam("{} and {} must not share memory, but they do", views[i].Describe(),
                          other.Describe());
    }
  }
  return {};
}

bool FitsWithin(const Dims& shape, const Dims& room) {
  return std::ranges::equal(shape, room, std::less_equal());
}

/// Where a result of `shape` goes in an output that has room for it.
View PlaceFor(const Dims& shape, const View& output) {
  if (output.IsContiguous() || !FitsWithin(shape, output.shape)) return output.Reshaped(shape);
  return {output.data, output.dtype, shape, output.strides};
}

/// The output as the work needs it: the user's memory if that will do, or else a stand-in.
View Staged(const NamedView& output, std::vector<std::pair<Array, const NamedView*>>& stand_ins) {
  const bool suits = output.dtype == output.result_dtype && output.IsAligned() &&
                     (output.layout == Layout::kAnyStrides || output.IsContiguous());
  if (suits) return output.IsContiguous() ? output.Reshaped(output.result_shape) : View(output);
  return stand_ins.emplace_back(Array(output.result_dtype, output.result_shape), &output).first;
}

}  // namespace

void ArrayCall::AddScalarTensor(const char* name, const Scalar& value) {
  const Array& constant = constants_.emplace_back(value.dtype(), Dims());
  value.StoreAs(value.dtype(), constant.data);
  NamedView& view = tensors.all.emplace_back(name, name);
  static_cast<View&>(view) = constant;
  view.is_scalar = true;
}

void ArrayCall::AddIntegers(const char* name, std::vector<int64_t> values) {
  integers_.emplace_back(name, std::move(values));
}

const Scalar* ArrayCall::FindNumber(std::string_view name) const {
  for (const auto& [own, value] : numbers_) {
    if (own == name) return &value;
  }
  return nullptr;
}

const Scalar& ArrayCall::Number(std::string_view name) const {
  const Scalar* found = FindNumber(name);
  if (found == nullptr) throw std::logic_error(fmt::format("no number is named `{}`", name));
  return *found;
}

bool ArrayCall::Flag(std::string_view name) const {
  const Scalar* found = FindNumber(name);
  return found != nullptr && found->integer() != 0;
}

std::span<const int64_t> ArrayCall::Integers(std::string_view name) const {
  for (const auto& [own, values] : integers_) {
    if (own == name) return values;
  }
  return {};
}

std::optional<DType> ArrayCall::DTypeOfOutput(std::string_view key) const {
  const NamedView& output = tensors[key];
  return output.is_open ? std::nullopt : std::optional(output.dtype);
}

void ArrayCall::DeliverAs(const NamedView& output, DType delivered) {
  if (output.is_open) tensors.all[&output - tensors.all.data()].dtype = delivered;
}

Status ArrayCall::Expect(const NamedView& output, const Dims& shape, DType result, Layout layout) {
  const int64_t bytes = SaturatedProduct(SaturatedCount(shape), SizeOf(result));
  if (bytes > kMaxViewBytes || std::ranges::count(shape, INT64_MAX) > 0) {
    return InvalidParam("{} must hold at most 2^56 bytes, but the result has shape {} in {}",
                        output.Label(), ToString(shape), NameOf(result));
  }
  NamedView& own = tensors.all[&output - tensors.all.data()];
  own.layout = layout;
  own.result_dtype = result;
  own.result_shape = shape;
  if (own.is_open) static_cast<View&>(own) = View::Contiguous(nullptr, result, shape);
  if (own.shape == shape || (own.count() == 1 && ElementCount(shape) == 1)) return {};
  if (layout != Layout::kDelivered) {
    return InvalidParam("{} must have shape {}, but has shape {}", own.Label(), ToString(shape),
                        ToString(own.shape));
  }
  if (own.IsContiguous() && own.count() >= ElementCount(shape)) return {};
  return InvalidParam(
      "{} must have shape {}, that of the largest possible result, or be contiguous and no "
      "smaller, "
      "but has shape {} and strides {}",
      own.Label(), ToString(shape), ToString(own.shape), ToString(own.strides));
}

void ArrayCall::AllowInPlace() {
  tensors.all[&tensors["self"] - tensors.all.data()].may_be_output = true;
}

Status ArrayCall::Prepare() {
  FOOTHILL_TRY(Settings::Get().CheckEnvironment());
  for (const NamedView& view : tensors.all) {
    if (view.is_output) FOOTHILL_TRY(CheckWritable(view.name, view));
  }
  FOOTHILL_TRY(op_.plan(*this));
  return CheckOutputsApart(tensors.all);
}

Status ArrayCall::Run(const Resized& resized) const {
  Profile* profile = Profile::IfOn();
  const double start = profile != nullptr ? profile->Now() : 0;
  Status status = RunWork(resized);
  if (profile != nullptr) profile->AddCall(op_.name, kEngineNames[0], start);
  return status;
}

Status ArrayCall::RunWork(const Resized& resized) const {
  bool has_work = runs_if_empty_;
  for (const NamedView& view : tensors.all) {
    if (!IsWritten(view)) continue;
    if (view.data == nullptr && view.count() > 0) {
      return Fail(Fault::kNullPointer, "the data of {} must not be null, but was never set",
                  view.Describe());
    }
    has_work = has_work || view.count() > 0 || view.layout == Layout::kDelivered;
  }
  if (!has_work) return {};
  FOOTHILL_TRY(CheckOutputsApart(tensors.all));

  Tensors given{tensors.all, {}};
  std::vector<std::pair<Array, const NamedView*>> stand_ins;
  std::vector<Array> copies;
  std::vector<NamedView*> inputs;  // A split has few, among any number of outputs.
  for (NamedView& view : given.all) {
    if (!view.is_output) inputs.push_back(&view);
  }
  for (size_t i = 0; i < given.all.size(); ++i) {
    View& output = given.all[i];
    if (!IsWritten(given.all[i]) || given.all[i].layout == Layout::kDelivered) continue;
    output = Staged(tensors.all[i], stand_ins);
    for (NamedView* input : inputs) {
      if (input->may_be_output && IsSameView(*input, output)) continue;
      if (Overlaps(*input, output) == Overlap::kNo) continue;
      const Array& copy = copies.emplace_back(Array::Copy(input->Distinct(), input->dtype));
      static_cast<View&>(*input) = copy.BroadcastTo(input->shape);
    }
  }

  FOOTHILL_TRY(work_(given));

  for (const auto& [stand_in, output] : stand_ins) {
    CopyView(stand_in.Reshaped(output->shape), *output);
  }
  for (const auto& [key, result] : given.delivered) {
    const NamedView& output = tensors[key];
    const View place = PlaceFor(result.shape, output);
    if (!IsSameView(result, place)) ConvertView(result, output.result_dtype, place);
    resized(&output - tensors.all.data(), place);
  }
  return {};
}

}  // namespace foothill
