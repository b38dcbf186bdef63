// Replaces a program's cheap steps by generated code.
#include <algorithm>
#include <set>

#include "engine/fusion/machine_code.h"
#include "engine/fusion/program.h"

namespace foothill {
namespace {

/// A routine's constants are counted in a byte, and a step has up to four.
constexpr size_t kMostJoined = 48;

}  // namespace

/// Moves a costly step ahead of the cheap ones before it, unless it needs them. That makes longer
/// rows of cheap steps, at the price of one more live value for each move.
void Program::GatherPrimitives() {
  constexpr int kMostMoves = 6;
  std::vector<int> made_in_row(places_.size(), -1);
  int row = 0;
  int moves = 0;
  auto first = steps_.begin();  // Of the row.
  for (auto step = steps_.begin(); step != steps_.end(); ++step) {
    if (step->primitive != Primitive::kNone) {
      for (const Register result : step->written()) made_in_row[result] = row;
      continue;
    }
    const auto is_of_row = [&](Register input) { return made_in_row[input] == row; };
    if (moves < kMostMoves && std::ranges::none_of(step->read(), is_of_row)) {
      moves += first != step ? 1 : 0;
      first = std::rotate(first, step, step + 1);
    } else {
      first = step + 1;
      moves = 0;
      ++row;
    }
  }
}

class Program::Joiner {
 public:
  explicit Joiner(Program& program)
      : program_(program), old_(std::move(program.steps_)), last_read_(program.places_.size()) {
    program.steps_.clear();
    for (size_t i = 0; i < old_.size(); ++i) {
      for (const Register input : old_[i].read()) last_read_[input] = i;
    }
  }

  void Run() {
    for (size_t begin = 0, end = 0; begin < old_.size(); begin = end) {
      int lane_bytes = 0;
      for (end = begin; end < old_.size() && end - begin < kMostJoined; ++end) {
        const int own = LaneBytesOf(old_[end]);
        if (old_[end].primitive == Primitive::kNone || own + lane_bytes == 4 + 8) break;
        lane_bytes = std::max(lane_bytes, own);
      }
      end = std::max(end, begin + 1);
      Join(begin, end, lane_bytes);
    }
  }

 private:
  const Place& PlaceOf(Register x) const { return program_.places_[x]; }

  /// 0 for a step on truth values alone.
  int LaneBytesOf(const Step& step) const {
    int widest = 0;
    for (const Register x : step.registers) widest = std::max(widest, PlaceOf(x).size);
    return widest > 1 ? widest : 0;
  }

  void Join(size_t begin, size_t end, int lane_bytes) {
    const bool pays = end - begin > 1 || old_[begin].kernel == nullptr;
    if (pays && lane_bytes > 0) {
      Routine routine(lane_bytes);
      Step joined = Describe(begin, end, routine);
      if (!FitsInRegisters(routine)) {
        Join(begin, (begin + end) / 2, lane_bytes);
        return Join((begin + end) / 2, end, lane_bytes);
      }
      if (auto kernel = Generate(routine)) {
        const Generated& made =
            program_.generated_.emplace_back(Generated{std::move(kernel), routine.constants()});
        const void* const constants = made.constants.data();
        std::memcpy(joined.attributes.slots[0], static_cast<const void*>(&constants),
                    sizeof constants);
        joined.kernel = made.kernel.get();
        return program_.steps_.push_back(joined);
      }
    }
    program_.steps_.insert(program_.steps_.end(), old_.data() + begin, old_.data() + end);
  }

  /// Fills `routine`, and gives the step that would run it.
  Step Describe(size_t begin, size_t end, Routine& routine) const {
    const std::span steps(old_.data() + begin, end - begin);
    Step joined{nullptr, kNoAttributes, {}, 0};
    std::map<Register, int> streams;
    const auto add_stream = [&](Register x) {
      const Place& place = PlaceOf(x);
      streams[x] =
          routine.AddStream({static_cast<uint8_t>(place.size), place.kind == Place::kOperand});
      if (joined.registers.size() < kMaxLoopOperands) joined.registers.push_back(x);
    };

    std::map<Register, Routine::Result> results;
    std::set<Register> read;  // In the order of the program's own inputs.
    for (const Step& step : steps) {
      for (const Register x : step.read()) {
        const bool is_new = results.emplace(x, Routine::kAbsent).second;
        if (is_new && PlaceOf(x).kind != Place::kConstant) read.insert(x);
      }
      for (const Register x : step.written()) results[x] = Routine::kAbsent;
    }
    for (const Register x : read) add_stream(x);
    joined.inputs = joined.registers.size();

    const auto result_of = [&](Register x) {
      const auto [kind, size, index] = PlaceOf(x);
      if (results[x] != Routine::kAbsent) return results[x];
      return results[x] = kind == Place::kConstant
                              ? routine.Constant(program_.constants_[index].group, size)
                              : routine.Load(streams[x]);
    };
    for (const Step& step : steps) {
      if (step.primitive == Primitive::kSumInto) {
        routine.SumInto(streams[step.registers[1]], result_of(step.registers[0]));
        continue;
      }
      InlineVector<Routine::Result, 3> inputs;
      for (const Register x : step.read()) inputs.push_back(result_of(x));
      const Register out = step.registers.back();
      results[out] = routine.Apply(step.primitive, step.attributes, inputs);
      if (PlaceOf(out).kind != Place::kOperand && last_read_[out] < end) continue;
      add_stream(out);
      routine.Store(streams[out], results[out]);
    }
    return joined;
  }

  Program& program_;
  std::vector<Step> old_;
  std::vector<size_t> last_read_;  // By register.
};

void Program::JoinPrimitives() { Joiner(*this).Run(); }

}  // namespace foothill
