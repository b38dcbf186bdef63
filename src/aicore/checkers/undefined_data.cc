// Follows garbage through local memory. Computing on it is common and harmless; it is a
// mistake once it reaches global memory or the scalar unit.
//
// Past a raw pointer or a register it is only suspected, and only while it has the very bits that
// new memory is filled with. Those are a NaN that no computation makes, but as an integer just -1.
#include <fmt/format.h>

#include "aicore/checkers/checkers.h"

namespace foothill::aicore {
namespace {

struct Taint {
  bool operator==(const Taint&) const = default;

  Taint ReadBy(const Origin& origin) const {
    return {what, maker, first_reader.name == nullptr ? origin : first_reader, is_suspected};
  }

  const char* what = nullptr;
  Origin maker = {};
  Origin first_reader = {};
  bool is_suspected = false;
};

class UndefinedData : public Observer {
 public:
  UndefinedData() { undefined_.Assign(Range{0, kLocalBytes}.Bits(), {"never written"}); }

  void OnIssue(Core& core, const Issue& issue) override {
    if (has_suspects_) {
      for (const LocalAccess& access : issue.local) ClearSuspects(core, access);
    }
    const Pipe pipe = issue.origin.pipe;
    const bool stores = pipe == kStore || (pipe == kFix && !issue.global.empty());
    if ((!stores && pipe != kScalar) || core.tally.refusals > 0 || core.HeldBack(pipe)) return;
    for (const LocalAccess& access : issue.local) {
      if (access.writes) continue;
      std::optional<Piece> found;
      int64_t undefined_bits = 0;
      undefined_.ForEach(access.bytes.Bits(), [&](Range bits, const Taint& taint) {
        undefined_bits += bits.size();
        if (bits.size() >= 8 && (!found || (found->taint.is_suspected && !taint.is_suspected)))
          found = {bits, taint};
      });
      // The last bits of a comparison's result may share a byte or a word with good ones.
      if (pipe == kScalar && undefined_bits < access.bytes.Bits().size()) continue;
      if (!found) continue;
      Report report = Describe(core, issue, access, *found);
      if (pipe != kStore || !IsPadding(*found, access.bytes.Bits())) {
        return core.Add(std::move(report));
      }
      report.severity = Severity::kWarning;
      report.title = "a few values are stored with undefined data after them";
      report.help = "this is harmless if nobody reads the rest; DataCopyPad stores exact lengths";
      core.Add(std::move(report));
    }
  }

  void OnFlow(const Origin& origin, const Flow& flow) override {
    if (flow.unseen != Flow::Unseen::kNo) return Suspect(origin, flow);
    const int64_t width = flow.result.size() / flow.lanes;
    results_.clear();
    for (const Range source : flow.sources) {
      undefined_.ForEach(source, [&](Range bits, const Taint& taint) {
        const int64_t source_width = source.size() / flow.lanes;
        const Range lanes = {(bits.begin - source.begin) / source_width * width,
                             CeilDiv(bits.end - source.begin, source_width) * width};
        results_.push_back({lanes + flow.result.begin, taint.ReadBy(origin)});
      });
    }
    if (!flow.adds_to_last) undefined_.Erase(flow.result);
    Commit();
    if (flow.is_constant == nullptr) return;
    for (const Piece& piece : results_) {
      for (int64_t bit = piece.bits.begin; bit < piece.bits.end; bit += width) {
        if ((*flow.is_constant)((bit - flow.result.begin) / width))
          undefined_.Erase(Range::Sized(bit, width));
      }
    }
  }

  void OnShuffle(const Origin& origin, const Shuffle& shuffle) override {
    std::vector<Piece> sources;
    for (const Range source : shuffle.sources) {
      undefined_.ForEach(source, [&](Range bits, const Taint& taint) {
        sources.push_back({bits, taint.ReadBy(origin)});
      });
    }
    results_.clear();
    if (!sources.empty()) FollowLanes(shuffle, sources);
    undefined_.Erase(shuffle.result);
    Commit();
  }

  void OnSpread(const Origin& origin, const Spread& spread) override {
    results_.clear();
    for (size_t source = 0; source < spread.sources.size(); ++source) {
      undefined_.ForEach(spread.sources[source], [&](Range bits, const Taint& taint) {
        spread.reach(source, bits, [&](Range reached) {
          results_.push_back({reached, taint.ReadBy(origin)});
        });
      });
    }
    if (!spread.accumulates) undefined_.Erase(spread.result);
    Commit();
  }

  void OnSpoil(const Origin& origin, Range bits, const char* what) override {
    undefined_.Assign(bits, {what, origin});
  }

 private:
  struct Piece {
    Range bits;
    Taint taint;
  };

  /// DataCopy cannot store less than a block, so a reduction's result brings unused bytes along.
  static bool IsPadding(const Piece& piece, Range stored) {
    const int64_t defined = piece.bits.begin - stored.begin;
    return defined > 0 && defined < int64_t{8} * kBlockBytes && piece.bits.end == stored.end &&
           piece.taint.maker.name == nullptr && piece.taint.first_reader.name == nullptr;
  }

  void FollowLanes(const Shuffle& shuffle, std::vector<Piece>& sources) {
    const auto end_of = [](const Piece& piece) { return piece.bits.end; };
    std::ranges::sort(sources, {}, end_of);
    const int64_t width = shuffle.result.size() / shuffle.lanes;
    for (int64_t lane = 0; lane < shuffle.lanes; ++lane) {
      const int64_t source = shuffle.source_of(lane);
      const auto piece = std::ranges::upper_bound(sources, source, {}, end_of);
      if (source < 0 || piece == sources.end() || piece->bits.begin >= source + width) continue;
      const Range bits = Range::Sized(shuffle.result.begin + lane * width, width);
      if (!results_.empty() && results_.back().bits.end == bits.begin &&
          results_.back().taint.is_suspected == piece->taint.is_suspected) {
        results_.back().bits.end = bits.end;
      } else {
        results_.push_back({bits, piece->taint});
      }
    }
  }

  void Suspect(const Origin& origin, const Flow& flow) {
    has_suspects_ = true;
    if (flow.unseen == Flow::Unseen::kWritten) {
      return undefined_.Assign(flow.result, {"undefined already when stored", origin, {}, true});
    }
    results_.clear();
    undefined_.ForEach(flow.result, [&](Range bits, const Taint& taint) {
      results_.push_back({bits, {taint.what, taint.maker, taint.first_reader, true}});
    });
    Commit();
  }

  void ClearSuspects(const Core& core, const LocalAccess& access) {
    using model::Type;
    if (access.writes) return;
    const int64_t size = access.type == Type::kFloat                                    ? 4
                         : access.type == Type::kHalf || access.type == Type::kBFloat16 ? 2
                                                                                        : 0;
    const auto is_garbage = [&](int64_t at) {
      return std::ranges::count(std::span(core.local.data() + at, size), std::byte{kGarbage}) ==
             size;
    };
    std::vector<Range> cleared;
    undefined_.ForEach(access.bytes.Bits(), [&](Range bits, const Taint& taint) {
      if (!taint.is_suspected) return;
      if (size == 0) return cleared.push_back(bits);
      Range run = bits;
      for (int64_t at = CeilDiv(bits.begin, 8 * size) * size; (at + size) * 8 <= bits.end;
           at += size) {
        if (!is_garbage(at)) continue;
        if (run.begin < at * 8) cleared.push_back({run.begin, at * 8});
        run.begin = (at + size) * 8;
      }
      cleared.push_back(run);
    });
    for (const Range bits : cleared) undefined_.Erase(bits);
  }

  void Commit() {
    if (has_suspects_) {  // What is sure comes last, and so prevails.
      std::ranges::stable_partition(results_, [](const Piece& x) { return x.taint.is_suspected; });
    }
    for (const Piece& piece : results_) undefined_.Assign(piece.bits, piece.taint);
  }

  static Report Describe(const Core& core, const Issue& issue, const LocalAccess& access,
                         const Piece& piece) {
    const auto& [what, maker, reader, is_suspected] = piece.taint;
    std::string note = fmt::format(
        "{} {}", reader.name == nullptr ? "the bytes are" : "it comes from bytes that are", what);
    if (maker.name != nullptr)
      note += fmt::format(" by {} at {}", maker.name, ToString(maker.site));
    if (is_suspected) note += " (unless the kernel means a NaN with all bits set)";
    std::vector<Party> parties = {{"read", issue.origin}};
    if (reader.name != nullptr) parties.insert(parties.begin(), {"read", reader});
    return {is_suspected ? Severity::kWarning : Severity::kError,
            "uninitialized",
            issue.origin.pipe == kScalar ? "the scalar unit reads undefined data"
                                         : "undefined data is stored to global memory",
            core.local.Describe(piece.bits.Bytes(), access.buffer),
            std::move(parties),
            std::move(note),
            issue.hint != nullptr
                ? issue.hint
                : "fill those bytes first, or keep them out with a smaller count or a mask"};
  }

  RangeMap<Taint> undefined_;  // By bit.
  std::vector<Piece> results_;
  bool has_suspects_ = false;
};

}  // namespace

std::unique_ptr<Observer> CheckUndefinedData() { return std::make_unique<UndefinedData>(); }

}  // namespace foothill::aicore
