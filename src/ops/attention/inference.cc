// The arguments of FusedInferAttentionScoreV2.
#include "ops/attention/declarations.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

using AttentionArguments = FusedInferAttentionScoreV2Arguments;

Status CheckModes(const AttentionArguments& given) {
  FOOTHILL_TRY(CheckAbsent(
      {given.dequant_scale1, given.quant_scale1, given.dequant_scale2, given.quant_scale2,
       given.quant_offset2, given.antiquant_scale, given.antiquant_offset, given.block_table,
       given.query_padding_size, given.kv_padding_size, given.key_antiquant_scale,
       given.key_antiquant_offset, given.value_antiquant_scale, given.value_antiquant_offset,
       given.key_shared_prefix, given.value_shared_prefix}));
  for (const auto& [name, list] : {std::pair("key", given.key), {"value", given.value}}) {
    if (list.size() != 1)
      return InvalidParam("`{}` must have one tensor, but has {}", name, list.size());
  }
  if (given.inner_precise >= 0 && given.inner_precise <= 3) return {};
  return InvalidParam("`innerPrecise` must be 0 to 3, but is {}", given.inner_precise);
}

Status ResolveCounts(const char* name, Integers given, int64_t items, int64_t most,
                     std::vector<int64_t>& counts) {
  if (given.empty()) return {};
  const auto is_valid = [&](int64_t count) { return count >= 0 && count <= most; };
  if ((given.size() != 1 && std::ssize(given) < items) || !std::ranges::all_of(given, is_valid)) {
    return InvalidParam(
        "`{}` must have a length from 0 to {} for each of {} items, or one for all, but is {}",
        name, most, items, ToString(given));
  }
  counts.assign(given.begin(), given.end());
  return {};
}

Status ResolveWindow(const AttentionArguments& given, const Dims& scores, KeyWindow& window) {
  FOOTHILL_TRY(ResolveSparseMode(given.sparse_mode, given.atten_mask != nullptr && scores[2] > 1,
                                 given.pre_tokens, given.next_tokens, window));
  FOOTHILL_TRY(ResolveCounts("actualSeqLengths", given.actual_seq_lengths, scores[0], scores[2],
                             window.query_counts));
  return ResolveCounts("actualSeqLengthsKv", given.actual_seq_lengths_kv, scores[0], scores[3],
                       window.key_counts);
}

}  // namespace

Status PlanFusedInferAttentionScoreV2(Planner& plan, const AttentionArguments& given) {
  FOOTHILL_TRY(CheckModes(given));
  HeadLayout layout{};
  FOOTHILL_TRY(ResolveLayout(given.input_layout, layout));
  const int64_t heads = given.num_heads;
  const int64_t key_heads = given.num_key_value_heads == 0 ? heads : given.num_key_value_heads;
  Heads all = {given.query, given.key[0], given.value[0]};
  FOOTHILL_TRY(all.Resolve(layout, {"numHeads", heads}, {"numKeyValueHeads", key_heads}));
  const auto& [query, key, value, scores, shape] = all;
  KeyWindow window;
  FOOTHILL_TRY(ResolveWindow(given, scores, window));
  Operand shift;
  Operand mask;
  const bool has_mask = given.atten_mask != nullptr && ReadsMask(given.sparse_mode);
  if (given.pse_shift != nullptr) FOOTHILL_TRY(ResolveScoreTerm(*given.pse_shift, scores, shift));
  if (has_mask) FOOTHILL_TRY(ResolveScoreTerm(*given.atten_mask, scores, mask));

  FOOTHILL_TRY(given.attention_out.Expect(shape, query.dtype, Layout::kAnyStrides));
  Output* const log_totals = given.softmax_lse;
  const Dims totals = Joined(Part(scores, 0, 3), {1});
  FOOTHILL_TRY(ExpectIfWanted(log_totals, "softmaxLse", given.softmax_lse_flag, totals,
                              Widened(query.dtype)));

  const auto work = [=, scale = given.scale_value](const View& q, const View& k, const View& v,
                                                   const View* shifts, const View* hidden,
                                                   const View& out, const View* logs) {
    Attend({q, k, v, ViewIfGiven(shifts), ViewIfGiven(hidden), AsHeads(out, layout, heads),
            ViewIfGiven(logs)},
           window, scale);
  };
  return Using(plan, query, key, value, given.pse_shift != nullptr ? &shift : nullptr,
               has_mask ? &mask : nullptr, given.attention_out,
               given.softmax_lse_flag ? log_totals : nullptr)
      .Run(work);
}

}  // namespace foothill::ops
