// What an expression can apply besides operators: views of a value, and their inverse.
#include <algorithm>

#include "api/by_name.h"
#include "engine/array/rules.h"
#include "engine/array/slices.h"

namespace foothill::api {
namespace {

constexpr Parameter kViewed{Role::kTensor, "self"};
constexpr Parameter kViewResult{Role::kOutput, "out"};

constexpr Parameter WholeNumber(const char* name, bool optional = false) {
  return {Role::kNumber, name, optional, DType::kInt64};
}

/// Every view has `self` first. Most have `dim` next.
struct ViewArguments {
  const Operand& self() const { return *std::get<const Operand*>(given[0]); }

  int64_t Integer(int index, int64_t absent = 0) const {
    const Scalar* number = std::get_if<Scalar>(&given[index]);
    return number != nullptr ? number->integer() : absent;
  }

  Status Axis(int& axis) const {
    FOOTHILL_TRY(CheckRank(self(), 1, kMaxRank));
    return ResolveAxis("dim", Integer(1), self(), axis);
  }

  const Given* given;
};

Status SelectView(Planner& /*planner*/, const Given* all, Operand& result) {
  const ViewArguments given{all};
  const Operand& self = given.self();
  int axis = 0;
  FOOTHILL_TRY(given.Axis(axis));
  const int64_t size = self.shape[axis];
  const int64_t index = given.Integer(2);
  if (index < -size || index >= size) {
    return InvalidParam("`index` must be in [{}, {}] for axis {} of {}, but is {}", -size, size - 1,
                        axis, self.Describe(), index);
  }
  result = self.Showing(self.At(axis, index < 0 ? index + size : index));
  return {};
}

/// The indices of an axis that `start`, `end` and `step` pick, as in Python.
Status SliceOf(const View& whole, int axis, const ViewArguments& given, View& part) {
  const int64_t step = given.Integer(4, 1);
  if (step == 0) return InvalidParam("`step` must not be 0, but is");
  part = SliceBetween(whole, axis, given.Integer(2, step > 0 ? INT64_MIN : INT64_MAX),
                      given.Integer(3, step > 0 ? INT64_MAX : INT64_MIN), step);
  return {};
}

Status SliceView(Planner& /*planner*/, const Given* all, Operand& result) {
  const ViewArguments given{all};
  int axis = 0;
  FOOTHILL_TRY(given.Axis(axis));
  result = given.self();
  return SliceOf(given.self(), axis, given, result);
}

Status UnsqueezeView(Planner& /*planner*/, const Given* all, Operand& result) {
  const ViewArguments given{all};
  int axis = 0;
  FOOTHILL_TRY(CheckRank(given.self(), 0, kMaxRank - 1));
  FOOTHILL_TRY(ResolveAxis("dim", given.Integer(1), given.self(), axis, 1));
  result = given.self().Showing(given.self().WithAxis(axis));
  return {};
}

Status ExpandView(Planner& /*planner*/, const Given* all, Operand& result) {
  const Operand& self = ViewArguments{all}.self();
  const auto sizes = std::get<Integers>(all[1]);
  if (sizes.size() > kMaxRank) {
    return InvalidParam("`size` must have at most {} items, but has {}", kMaxRank, sizes.size());
  }
  Dims shape;
  for (const int64_t size : sizes) {
    FOOTHILL_TRY(CheckAtLeast("size", size, 0));
    shape.push_back(size);
  }
  if (SaturatedCount(shape) > kMaxViewBytes / SizeOf(self.dtype)) {
    return InvalidParam("`size` must give at most 2^56 bytes, but is {}", ToString(shape));
  }
  FOOTHILL_TRY(CheckBroadcastsTo(self, shape));
  result = self.Showing(self.BroadcastTo(shape));
  return {};
}

Status EmbedSlice(Planner& planner, const Given* all, Operand& result) {
  const ViewArguments given{all};
  const Operand& self = given.self();
  int axis = 0;
  FOOTHILL_TRY(given.Axis(axis));
  Dims shape = self.shape;
  shape[axis] = given.Integer(5);
  FOOTHILL_TRY(CheckAtLeast("size", shape[axis], 0));
  Output& whole = planner.NewResult();
  FOOTHILL_TRY(whole.Expect(shape, self.dtype));
  Operand part = whole;
  FOOTHILL_TRY(SliceOf(whole, axis, given, part));
  FOOTHILL_TRY(CheckShape(self, part.shape));
  planner.Copy(planner.Constant("zero", Scalar::Of(0)), whole);
  planner.Copy(self, part);
  result = whole;
  return {};
}

constexpr Parameter kOfSelect[] = {kViewed, WholeNumber("dim"), WholeNumber("index"), kViewResult};
constexpr Parameter kOfSlice[] = {kViewed,
                                  WholeNumber("dim"),
                                  WholeNumber("start", true),
                                  WholeNumber("end", true),
                                  WholeNumber("step", true),
                                  kViewResult};
constexpr Parameter kOfUnsqueeze[] = {kViewed, WholeNumber("dim"), kViewResult};
constexpr Parameter kOfExpand[] = {kViewed, {Role::kInts, "size"}, kViewResult};
constexpr Parameter kOfEmbed[] = {kViewed,
                                  WholeNumber("dim"),
                                  WholeNumber("start", true),
                                  WholeNumber("end", true),
                                  WholeNumber("step", true),
                                  WholeNumber("size"),
                                  kViewResult};

constexpr Signature kViews[] = {{"Select", nullptr, kOfSelect, SelectView},
                                {"Slice", nullptr, kOfSlice, SliceView},
                                {"Unsqueeze", nullptr, kOfUnsqueeze, UnsqueezeView},
                                {"Expand", nullptr, kOfExpand, ExpandView},
                                {"Embed", nullptr, kOfEmbed, EmbedSlice}};

[[maybe_unused]] const bool kViewsKnown = std::ranges::all_of(kViews, RegisterSignature);

}  // namespace
}  // namespace foothill::api
