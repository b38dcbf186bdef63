#include "engine/plan.h"

#include "core/overlap.h"
#include "engine/checks.h"
#include "engine/loop.h"
#include "runtime/profile.h"

namespace foothill {
namespace {

bool WouldBeOverwritten(const Operand& input, const View& out) {
  return !input.scalar && !SameElements(input.view, out) &&
         Overlaps(input.view, out) != Overlap::kNo;
}

/// Runs `call` with a private copy of each input, from `first` on, that writing `out` would change
/// before it is read.
Status RunProtected(const Solution& solution, const Call& call, int first) {
  for (int i = first; i < call.inputs.size(); ++i) {
    if (!WouldBeOverwritten(call.inputs[i], call.out)) continue;
    std::unique_ptr<Scratch> memory;
    Call redirected = call;
    redirected.inputs[i].view = CopyOf(call.inputs[i].view, memory);
    return RunProtected(solution, redirected, i + 1);
  }
  return solution.Run(call);
}

}  // namespace

Status CheckWritable(const char* name, const View& view) {
  const Overlap overlap = OverlapsItself(view);
  if (overlap == Overlap::kNo) return {};
  return InvalidParam("{} must not overlap itself, but its strides {} {}",
                      DescribeShape(name, view), ToString(view.strides),
                      overlap == Overlap::kYes ? "give two indices one address"
                                               : "are too tangled to rule that out");
}

View CopyOf(const View& view, std::unique_ptr<Scratch>& memory) {
  const View distinct = view.Distinct();
  memory = std::make_unique<Scratch>(distinct.count() * SizeOf(view.dtype));
  const View copy = View::Contiguous(memory->data(), view.dtype, distinct.shape);
  ConvertView(distinct, view.dtype, copy);
  return copy.BroadcastTo(view.shape);
}

Status Plan::Prepare(Engine engine) {
  FOOTHILL_TRY(Settings::Get().CheckEnvironment());
  FOOTHILL_TRY(call_.op->check(call_));
  FOOTHILL_TRY(CheckWritable(call_.out_name, call_.out));
  solution_ = FindSolution({call_.op, call_.dtype, call_.out.rank(), engine}, &call_);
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
