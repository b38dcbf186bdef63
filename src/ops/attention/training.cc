// The arguments of FlashAttentionScore and of its gradient.
#include "ops/attention/declarations.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

constexpr int64_t kStatisticsWidth = 8;

/// What the two operators take alike.
struct TrainingHeads : Heads {
  Status ResolveAll(const auto& given) {
    FOOTHILL_TRY(CheckAbsent({given.drop_mask, given.padding_mask}));
    if (given.keep_prob != 1) {
      return InvalidParam("`keepProb` must be 1, since Foothill lacks dropout here, but is {}",
                          given.keep_prob);
    }
    FOOTHILL_TRY(ResolveLayout(given.input_layout, layout));
    FOOTHILL_TRY(
        Resolve(layout, {"headNum", given.head_num}, {"key.heads", CountKeyHeads(given.head_num)}));
    FOOTHILL_TRY(ResolveSparseMode(given.sparse_mode, given.atten_mask != nullptr, given.pre_tokens,
                                   given.next_tokens, window));
    statistics = Joined(Part(scores, 0, 3), {kStatisticsWidth});
    if (given.atten_mask == nullptr || !ReadsMask(given.sparse_mode)) return {};
    return ResolveScoreTerm(*given.atten_mask, scores, mask.emplace());
  }

  /// Resolve refuses what does not fit.
  int64_t CountKeyHeads(int64_t heads) const {
    if (layout != HeadLayout::kBsh) {
      return key.rank() == 4 ? key.shape[layout == HeadLayout::kBnsd ? 1 : 2] : 1;
    }
    const int64_t depth = query.AtLeast1D().shape.back() / std::max<int64_t>(heads, 1);
    return depth > 0 ? key.AtLeast1D().shape.back() / depth : 1;
  }

  HeadLayout layout = {};
  KeyWindow window = {};
  std::optional<Operand> mask = {};
  Dims statistics = {};
};

}  // namespace

Status PlanFlashAttentionScore(Planner& plan, const FlashAttentionScoreArguments& given) {
  TrainingHeads all = {{given.query, given.key, given.value}};
  FOOTHILL_TRY(CheckAbsent({given.real_shift}));
  FOOTHILL_TRY(all.ResolveAll(given));
  const DType dtype = given.query.dtype;
  for (Output* out : {&given.softmax_max, &given.softmax_sum})
    FOOTHILL_TRY(out->Expect(all.statistics, Widened(dtype)));
  FOOTHILL_TRY(ExpectIfWanted(given.softmax_out, "softmaxOut", false, {}, dtype));
  FOOTHILL_TRY(given.attention_out.Expect(all.result, dtype, Layout::kAnyStrides));
  const auto work = [layout = all.layout, window = all.window, scale = given.scale](
                        const View& q, const View& k, const View& v, const View* hidden,
                        const View& largest, const View& totals, const View& out) {
    Attend(
        {q, k, v, {}, ViewIfGiven(hidden), AsHeads(out, layout, q.shape[1]), {}, largest, totals},
        window, scale);
  };
  return Using(plan, all.query, all.key, all.value, all.mask ? &*all.mask : nullptr,
               given.softmax_max, given.softmax_sum, given.attention_out)
      .Run(work);
}

Status PlanFlashAttentionScoreGrad(Planner& plan, const FlashAttentionScoreGradArguments& given) {
  TrainingHeads all = {{given.query, given.key, given.value}};
  FOOTHILL_TRY(CheckAbsent({given.pse_shift}));
  FOOTHILL_TRY(all.ResolveAll(given));
  for (const Operand* x : {&given.dy, &given.attention_in})
    FOOTHILL_TRY(CheckShape(*x, all.result));
  for (const Operand* x : {&given.softmax_max, &given.softmax_sum})
    FOOTHILL_TRY(CheckShape(*x, all.statistics));
  const DType dtype = given.query.dtype;
  FOOTHILL_TRY(given.dq.Expect(given.query.shape, dtype, Layout::kAnyStrides));
  FOOTHILL_TRY(given.dk.Expect(given.key.shape, dtype, Layout::kAnyStrides));
  FOOTHILL_TRY(given.dv.Expect(given.value.shape, dtype, Layout::kAnyStrides));
  FOOTHILL_TRY(ExpectIfWanted(given.dpse, "dpse", false, {}, dtype));
  const auto work = [layout = all.layout, window = all.window, scale = given.scale](
                        const View& q, const View& k, const View& v, const View* hidden,
                        const View& largest, const View& totals, const View& y, const View& dy,
                        const View& dq, const View& dk, const View& dv) {
    const auto like = [&](const View& model, const View& x) {
      return AsHeads(x, layout, model.shape[1]);
    };
    AttendBackward({q, k, v, {}, ViewIfGiven(hidden), like(q, y), {}, largest, totals}, window,
                   scale, {like(q, dy), like(q, dq), like(k, dk), like(k, dv)});
  };
  return Using(plan, all.query, all.key, all.value, all.mask ? &*all.mask : nullptr,
               given.softmax_max, given.softmax_sum, given.attention_in, given.dy, given.dq,
               given.dk, given.dv)
      .Run(work);
}

}  // namespace foothill::ops
