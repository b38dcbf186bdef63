#include "ops/attention/heads.h"

#include "engine/array/rules.h"

namespace foothill::ops {
namespace {

Status ResolveHeads(const Operand& given, HeadLayout layout, const char* name, int64_t heads,
                    Operand& shown) {
  const int rank = layout == HeadLayout::kBsh ? 3 : 4;
  FOOTHILL_TRY(CheckRank(given, rank, rank));
  FOOTHILL_TRY(CheckAtLeast(name, heads, 1));
  shown = given.Showing(AsHeads(given, layout, heads));
  if (layout == HeadLayout::kBsh ? given.shape[2] % heads == 0 : shown.shape[1] == heads) return {};
  return InvalidParam("`{}` must count the heads of {}, but is {}", name, given.Describe(), heads);
}

}  // namespace

Status ResolveLayout(std::string_view name, HeadLayout& layout) {
  constexpr std::array<std::string_view, 3> kLayouts = {"BNSD", "BSND", "BSH"};
  const auto* const named = std::ranges::find(kLayouts, name);
  layout = static_cast<HeadLayout>(named - kLayouts.begin());
  if (named != kLayouts.end()) return {};
  return InvalidParam("`inputLayout` must be BNSD, BSND or BSH, but is {:?}", name.substr(0, 100));
}

View AsHeads(const View& view, HeadLayout layout, int64_t heads) {
  if (layout != HeadLayout::kBsh) return layout == HeadLayout::kBnsd ? view : view.Moved(2, 1);
  const int64_t width = view.shape[2] / heads;
  return {view.data,
          view.dtype,
          {view.shape[0], heads, view.shape[1], width},
          {view.strides[0], width * view.strides[2], view.strides[1], view.strides[2]}};
}

Status Heads::Resolve(HeadLayout layout, HeadCount of_queries, HeadCount of_keys) {
  const Heads given = *this;
  FOOTHILL_TRY(ResolveHeads(given.query, layout, of_queries.name, of_queries.count, query));
  FOOTHILL_TRY(ResolveHeads(given.key, layout, of_keys.name, of_keys.count, key));
  FOOTHILL_TRY(ResolveHeads(given.value, layout, of_keys.name, of_keys.count, value));
  if (of_queries.count % of_keys.count != 0) {
    return InvalidParam("`{}` must divide the {} heads of `query`, but is {}", of_keys.name,
                        of_queries.count, of_keys.count);
  }
  if (key.shape[0] != query.shape[0] || key.shape[3] != query.shape[3] || query.shape[3] == 0) {
    return InvalidParam("{} must have the batch of {}, and heads as wide, which are not empty",
                        given.key.Describe(), given.query.Describe());
  }
  if (Part(value.shape, 0, 3) != Part(key.shape, 0, 3)) {
    return InvalidParam("{} must have the batch and the places of {}", given.value.Describe(),
                        given.key.Describe());
  }
  for (const Operand* other : {&key, &value}) FOOTHILL_TRY(CheckDType(*other, {query.dtype}));
  scores = Joined(Part(query.shape, 0, 3), {key.shape[2]});
  result = given.query.shape;
  result.back() = SaturatedProduct(value.shape[3], layout == HeadLayout::kBsh ? scores[1] : 1);
  return {};
}

Status ResolveSparseMode(int64_t mode, bool has_band, int64_t before, int64_t after,
                         KeyWindow& window) {
  if (mode < 0 || mode > 4) return InvalidParam("`sparseMode` must be 0 to 4, but is {}", mode);
  window.ends_align = mode >= 3;
  if (mode == 2 || mode == 3) window.after = 0;
  if (mode == 4 || (mode == 0 && has_band)) {
    window.before = std::clamp(before, -KeyWindow::kAll, KeyWindow::kAll);
    window.after = std::clamp(after, -KeyWindow::kAll, KeyWindow::kAll);
  }
  return {};
}

Status ResolveScoreTerm(const Operand& given, const Dims& scores, Operand& shown) {
  FOOTHILL_TRY(CheckRank(given, 2, 4));
  View view = given;
  if (view.rank() == 3) view = view.WithAxis(1);
  // One query's mask is a row for each item.
  if (view.rank() == 2 && scores[2] == 1 && view.shape[0] == scores[0])
    view = view.WithAxis(1).WithAxis(1);
  for (const int back : {1, 2}) {
    const int axis = view.rank() - back;
    if (view.shape[axis] > scores[4 - back]) view = view.Slice(axis, 0, scores[4 - back]);
  }
  if (Broadcast(view.shape, scores) != scores) {
    return InvalidParam("{} must broadcast to the scores, which have shape {}", given.Describe(),
                        ToString(scores));
  }
  shown = given.Showing(view.BroadcastTo(scores));
  return {};
}

}  // namespace foothill::ops
