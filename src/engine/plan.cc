#include "engine/plan.h"

#include "core/overlap.h"
#include "engine/checks.h"
#include "engine/loop.h"
#include "runtime/memory.h"
#include "runtime/profile.h"

namespace foothill {
namespace {

Status CheckWritable(const char* name, const View& view) {
  const Overlap overlap = OverlapsItself(view);
  if (overlap == Overlap::kNo) return {};
  return InvalidParam("{} must not overlap itself, but its strides {} {}",
                      DescribeShape(name, view), ToString(view.strides),
                      overlap == Overlap::kYes ? "give two indices one address"
                                               : "are too tangled to rule that out");
}

bool WouldBeOverwritten(const Operand& input, const View& out) {
  return !input.scalar && !SameElements(input.view, out) &&
         Overlaps(input.view, out) != Overlap::kNo;
}

/// Runs `call` with a private copy of each input, from `first` on, that writing `out` would change
/// before it is read.
Status RunProtected(const Solution& solution, const Call& call, int first) {
  for (int i = first; i < call.inputs.size(); ++i) {
    if (!WouldBeOverwritten(call.inputs[i], call.out)) continue;
    const View& input = call.inputs[i].view;
    const View distinct = input.Distinct();
    const Scratch scratch(distinct.count() * SizeOf(input.dtype));
    const View copy = View::Contiguous(scratch.data(), input.dtype, distinct.shape);
    ConvertView(distinct, input.dtype, copy);

    Call redirected = call;
    redirected.inputs[i].view = copy.BroadcastTo(input.shape);
    return RunProtected(solution, redirected, i + 1);
  }
  return solution.Run(call);
}

}  // namespace

Status Plan::Prepare() {
  const Settings& settings = Settings::Get();
  FOOTHILL_TRY(settings.CheckEnvironment());
  FOOTHILL_TRY(call_.op->check(call_));
  FOOTHILL_TRY(CheckWritable(call_.out_name, call_.out));
  const auto find = [&](Engine engine) {
    return FindSolution({call_.op, call_.dtype, call_.out.rank(), engine});
  };
  solution_ = find(settings.engine());
  if (solution_ != nullptr && !solution_->Accepts(call_)) solution_ = find(Engine::kCpu);
  if (solution_ != nullptr) return {};
  return Fail(Fault::kInternal, "{} has no solution for {}", call_.op->name, NameOf(call_.dtype));
}

Status Plan::Run() const {
  const auto run = [&] {
    return call_.out.count() == 0 ? Status() : RunProtected(*solution_, call_, 0);
  };
  Profile* profile = Profile::IfOn();
  if (profile == nullptr) [[likely]]
    return run();
  const double start = profile->Now();
  Status status = run();
  profile->AddCall(call_.op->name, kEngineNames[static_cast<int>(solution_->engine())], start);
  return status;
}

}  // namespace foothill
