#include <map>

#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "engine/plan/passes.h"
#include "engine/plan/steps.h"

namespace foothill {
namespace {

/// Of all that a slab touches. It stays in the second-level cache, and outweighs starting the
/// steps.
constexpr int64_t kSlabBytes = 256 << 10;

constexpr size_t kMostGrouped = 32;
constexpr int kSharesPerThread = 4;

struct Member {
  Step* step;
  Frame frame;

  /// The operand's stride along an axis of the frame, in elements.
  int64_t StrideOf(const Port& port, int axis) const {
    if (port.writes()) return frame.shape[axis] == 1 ? 0 : port.operand->strides[axis];
    return port.operand->BroadcastStride(axis, frame.shape.size());
  }

  /// How many axes the frame has before the operand's first.
  int AxesBefore(const Port& port) const {
    return port.writes() ? 0 : frame.shape.size() - port.operand->rank();
  }

  /// The operand at index 0 of the first `axes` of the frame.
  View RowOf(const Port& port, int axes) const {
    View row = *port.operand;
    for (int axis = 0; axis < axes - AxesBefore(port); ++axis) row.shape[axis] = 1;
    return row;
  }
};

/// Steps whose first `axes` are the same, and which pass values only within each row of those.
struct Group {
  Dims rows() const { return Part(members[0].frame.shape, 0, axes); }

  bool Writes(const Value* value) const {
    const auto writes = [&](const Port& port) {
      return port.writes() && port.operand->value == value;
    };
    return std::ranges::any_of(members, [&](const Member& member) {
      return std::ranges::any_of(member.step->ports, writes);
    });
  }

  /// Whether each row of the operand lies in that row of its value, which is a temporary.
  bool KeepsToRows(const Member& member, const Port& port) const {
    const Value& value = *port.operand->value;
    const Dims shape = rows();
    const int64_t row_size = value.count() / ElementCount(shape);
    int64_t stride = row_size;
    for (int axis = axes - 1; axis >= 0; stride *= shape[axis--]) {
      if (shape[axis] > 1 && member.StrideOf(port, axis) != stride) return false;
    }
    const ByteSpan row = ByteSpanOf(member.RowOf(port, axes));
    const auto start = reinterpret_cast<uintptr_t>(value.data);
    return row.first >= start && row.last < start + row_size * SizeOf(value.dtype);
  }

  /// What one row of every value has. Nothing if the steps are no such group.
  std::optional<int64_t> RowBytes() const {
    std::map<const Value*, int64_t> bytes;
    for (const Member& member : members) {
      if (member.frame.free_axes < axes || Part(member.frame.shape, 0, axes) != rows()) return {};
      for (const Port& port : member.step->ports) {
        const Value* value = port.operand->value;
        if (value == nullptr) continue;
        if (member.AxesBefore(port) < 0 || value->guarded == Guarded::kYes) return {};
        if (port.writes() && port.operand->rank() < axes) return {};
        const bool is_temporary = value->origin == Value::Origin::kTemporary;
        if (Writes(value) && (is_temporary ? !KeepsToRows(member, port) : bytes.contains(value))) {
          return {};
        }
        int64_t& own = bytes[value];
        if (member.AxesBefore(port) >= axes) continue;
        const View row = member.RowOf(port, axes).Distinct();
        const int64_t count = is_temporary ? value->count() / ElementCount(rows()) : row.count();
        own = std::max(own, count * SizeOf(value->dtype));
      }
    }
    int64_t total = 1;
    for (const auto& [value, own] : bytes) total = SaturatedSum(total, own);
    return total;
  }

  /// Takes the step if that leaves rows that fit in a slab.
  bool Add(Step& step) {
    const std::optional<Frame> frame = step.frame();
    const auto is_empty = [](const Port& port) { return port.operand->count() == 0; };
    if (!frame || std::ranges::any_of(step.ports, is_empty) || members.size() == kMostGrouped) {
      return false;
    }
    const int before = axes;
    members.push_back({&step, *frame});
    for (axes = std::min(axes, frame->free_axes); axes > 0; --axes) {
      const std::optional<int64_t> bytes = RowBytes();
      if (bytes && *bytes <= kSlabBytes) return row_bytes = *bytes, true;
    }
    members.pop_back();
    axes = before;
    return false;
  }

  /// Whether a step that comes after the members could come before them.
  bool IsApartFrom(const Step& step) const {
    const auto is_apart = [&](const Port& port) {
      const Value* value = port.operand->value;
      if (!port.writes()) return !Writes(value);
      const auto uses = [&](const Port& own) { return own.operand->value == value; };
      return value->origin == Value::Origin::kTemporary &&
             std::ranges::none_of(members, [&](const Member& member) {
               return std::ranges::any_of(member.step->ports, uses);
             });
    };
    return step.frame() && std::ranges::all_of(step.ports, is_apart);
  }

  std::vector<Member> members;
  int axes = kMaxRank;
  int64_t row_bytes = 0;
};

/// Runs a group on one slab of rows after another. A temporary that only the group uses has room
/// for just one slab, in each thread's scratch.
class GroupedStep final : public WorkStep {
 public:
  GroupedStep(Plan& plan, Group group, const std::map<const Value*, int>& all_uses)
      : WorkStep(plan, "Fused", PortCount(group)),
        group_(std::move(group)),
        slabs_(group_.rows(), kSlabBytes / group_.row_bytes) {
    std::map<const Value*, int> uses;
    for (const Member& member : group_.members) {
      for (const Port& port : member.step->ports) {
        ++uses[port.operand->value];
        sources_.push_back({&port, member.AxesBefore(port)});
      }
    }
    std::map<const Value*, int64_t> places;
    for (const bool writes : {false, true}) {
      for (Source& source : sources_) {
        const auto& [operand, need, use, sharing, next_use, is_empty, span] = *source.port;
        const Value* value = operand->value;
        if (value == nullptr || source.port->writes() != writes) continue;
        const bool is_own = value->origin == Value::Origin::kTemporary && group_.Writes(value);
        if (is_own && uses[value] == all_uses.at(value)) {
          const auto [place, is_new] = places.try_emplace(value, scratch_bytes_);
          source.place = place->second + (operand->data - value->data);
          if (is_new) scratch_bytes_ += RoomFor(*value);
        } else {
          source.outer = static_cast<int>(ports.size());
          Add(*operand, use, Sharing::kNever, need);
        }
      }
    }
    for (const Member& member : group_.members) {
      const auto is_final = [&](const Port& port) {
        return !port.writes() || (uses[port.operand->value] == 1);
      };
      if (std::ranges::all_of(member.step->ports, is_final)) member.step->parts = slabs_.count();
    }
  }

  Status RunOn(Operands operands) const override {
    const int64_t bytes = ElementCount(group_.rows()) * group_.row_bytes;
    const int threads = ThreadsForElements(bytes, std::ssize(group_.members));
    const int64_t count = slabs_.count();
    const int64_t shares = threads == 1 ? 1 : std::min<int64_t>(count, kSharesPerThread * threads);
    std::vector<Status> outcomes(shares);
    ParallelForEach(shares, threads, [&](int64_t share) {
      const Array scratch(DType::kUInt8, {scratch_bytes_});
      std::vector<Operand> own;
      own.reserve(sources_.size());
      for (const Source& source : sources_) {
        own.push_back(source.outer >= 0 ? operands[source.outer] : *source.port->operand);
        if (source.place >= 0) own.back().data = scratch.data + source.place;
      }
      for (int64_t slab = share * count / shares; slab < (share + 1) * count / shares; ++slab) {
        Cut(slabs_[slab], operands, own);
        Operands rest = own;
        for (const Member& member : group_.members) {
          outcomes[share] = member.step->RunOn(rest.first(member.step->ports.size()));
          if (!outcomes[share].ok()) return;
          rest = rest.subspan(member.step->ports.size());
        }
      }
    });
    for (Status& outcome : outcomes) FOOTHILL_TRY(std::move(outcome));
    return {};
  }

 private:
  /// Where the operand of one of the members' ports lies.
  struct Source {
    const Port* port;
    int axes_before;
    int outer = -1;      // Among this step's operands,
    int64_t place = -1;  // or in the scratch, or else it is a constant.
  };

  static size_t PortCount(const Group& group) {
    size_t count = 0;
    for (const Member& member : group.members) count += member.step->ports.size();
    return count;
  }

  int64_t RoomFor(const Value& value) const {
    const int64_t elements = value.count() / ElementCount(group_.rows()) * slabs_.largest();
    return RoundUp(elements * SizeOf(value.dtype), kCacheLine);
  }

  void Cut(const Box& box, Operands operands, std::span<Operand> own) const {
    for (size_t i = 0; const auto& [port, axes_before, outer, place] : sources_) {
      View& view = own[i++];
      if (outer >= 0) view.data = operands[outer].data;
      for (int axis = 0; axis + axes_before < group_.axes; ++axis) {
        if (port->operand->shape[axis] == 1) continue;
        view.shape[axis] = box.shape[axis + axes_before];
        if (outer < 0) continue;
        view.data += box.start[axis + axes_before] * view.strides[axis] * SizeOf(view.dtype);
      }
    }
  }

  Group group_;
  Slabs slabs_;
  std::vector<Source> sources_;
  int64_t scratch_bytes_ = 0;
};

}  // namespace

void GroupRows(Planner& planner) {
  Plan& plan = planner.plan();
  const int64_t least_bytes = 2 * kSlabBytes * Settings::Get().threads();
  std::map<const Value*, int> uses;
  int64_t bytes = 0;
  for (const Step* step = plan.steps; step != nullptr; step = step->next) {
    for (const Port& port : step->ports) {
      bytes = SaturatedSum(bytes, port.operand->count() * SizeOf(port.operand->dtype));
    }
  }
  if (bytes < least_bytes) return;
  for (const Step* step = plan.steps; step != nullptr; step = step->next) {
    for (const Port& port : step->ports) ++uses[port.operand->value];
  }

  for (Step** link = &plan.steps; *link != nullptr; link = &(*link)->next) {
    Group group;
    if (!group.Add(**link)) continue;
    Step* last = *link;
    while (last->next != nullptr && last->next->stage == last->stage) {
      Step* step = last->next;
      if (group.Add(*step)) {
        last = step;
      } else if (group.members.size() < kMostGrouped && group.IsApartFrom(*step)) {
        last->next = std::exchange(step->next, *link);
        *std::exchange(link, &step->next) = step;
      } else {
        break;
      }
    }
    const int64_t own_bytes = SaturatedProduct(ElementCount(group.rows()), group.row_bytes);
    if (group.members.size() < 2 || own_bytes < least_bytes) continue;
    Step& grouped = plan.Make<GroupedStep>(plan, std::move(group), uses);
    grouped.stage = last->stage;
    grouped.next = last->next;
    *link = &grouped;
  }
}

}  // namespace foothill
