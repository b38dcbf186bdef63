#include "engine/fusion/fused_plan.h"

#include "core/overlap.h"
#include "engine/loop.h"
#include "runtime/profile.h"

namespace foothill {

Status FusedPlan::Prepare(Engine engine) {
  FOOTHILL_TRY(Settings::Get().CheckEnvironment());
  FOOTHILL_TRY(CheckOutputsApart());
  for (const bool fuse : {true, false}) {
    FOOTHILL_TRY(schedule_.Make(engine, fuse));
    if (CompilePasses()) break;
  }
  writer_.resize(expression_.outputs().size());
  for (int index = 0; const Pass& pass : schedule_.passes()) {
    for (const ValueId leaf : pass.leaves) last_reader_[leaf] = index;
    for (const Pass::Result result : pass.results) {
      if (result.output != Pass::kTemporary) writer_[result.output] = index;
    }
    ++index;
  }
  return {};
}

bool FusedPlan::CompilePasses() {
  compiled_.clear();
  for (const Pass& pass : schedule_.passes()) {
    compiled_.push_back(pass.fused ? Compile(expression_, schedule_, pass) : nullptr);
    if (pass.fused && compiled_.back() == nullptr) return false;
  }
  return true;
}

Status FusedPlan::CheckOutputsApart() const {
  const auto outputs = expression_.outputs();
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Overlap overlap = Overlaps(outputs[j].view, outputs[i].view);
      if (overlap == Overlap::kNo) continue;
      return InvalidParam(
          "outputs must not overlap, but numbers {} and {}, of shapes {} and {}, {}", j, i,
          ToString(outputs[j].view.shape), ToString(outputs[i].view.shape),
          overlap == Overlap::kYes ? "do" : "are too tangled to rule that out");
    }
  }
  return {};
}

bool FusedPlan::WouldBeOverwritten(ValueId tensor) const {
  const View& input = expression_[tensor].view;
  const int reader = last_reader_.at(tensor);
  for (size_t i = 0; i < writer_.size(); ++i) {
    const View& out = expression_.outputs()[i].view;
    if (writer_[i] > reader || (writer_[i] == reader && SameElements(input, out))) continue;
    if (Overlaps(input, out) != Overlap::kNo) return true;
  }
  return false;
}

View FusedPlan::Destination(const Pass& pass, Pass::Result result, Locations& locations) const {
  if (result.output != Pass::kTemporary) return expression_.outputs()[result.output].view;
  const DType dtype = expression_[result.value].view.dtype;
  Location& location = locations[result.value];
  location.owned = std::make_unique<Scratch>(ElementCount(pass.shape) * SizeOf(dtype));
  return location.view = View::Contiguous(location.owned->data(), dtype, pass.shape);
}

void FusedPlan::RunFused(int index, Locations& locations) const {
  const Pass& pass = schedule_.passes()[index];
  InlineVector<View, kMaxLoopOutputs> results;
  for (const Pass::Result result : pass.results) {
    results.push_back(Destination(pass, result, locations));
  }
  if (ElementCount(pass.shape) == 0) return;

  Profile* profile = Profile::IfOn();
  const double start = profile != nullptr ? profile->Now() : 0;
  const auto& [program, cost] = *compiled_[index];
  Loop loop(pass.shape, program.kernel(), {.cost = cost, .attributes = &program.attributes()});
  for (const ValueId leaf : pass.leaves) loop.Add(locations.at(leaf).view);
  for (const View& result : results) loop.Add(result);
  loop.Run();
  if (profile != nullptr) profile->AddCall("Fused", "cpu", start);
}

Status FusedPlan::RunAlone(const Pass& pass, Locations& locations) const {
  Plan plan = schedule_.plan(pass.results[0].value);
  for (Operand& input : plan.call().inputs) {
    if (input.scalar) continue;
    // A private copy has strides of its own. A check may have reshaped a single element.
    const View& located = locations.at(input.source).view;
    input.view.data = located.data;
    if (input.view.shape == located.shape) input.view.strides = located.strides;
  }
  plan.call().out = Destination(pass, pass.results[0], locations);
  return plan.Run();
}

Status FusedPlan::Run() const {
  FOOTHILL_TRY(CheckOutputsApart());
  Locations locations;
  for (const auto& [id, reader] : last_reader_) {
    if (!expression_[id].is_tensor()) continue;
    Location& location = locations[id];
    location.view = expression_[id].view;
    if (WouldBeOverwritten(id)) location.view = CopyOf(location.view, location.owned);
  }
  for (int index = 0; const Pass& pass : schedule_.passes()) {
    if (pass.fused) {
      RunFused(index, locations);
    } else {
      FOOTHILL_TRY(RunAlone(pass, locations));
    }
    for (const ValueId leaf : pass.leaves) {
      if (last_reader_.at(leaf) == index) locations.erase(leaf);
    }
    ++index;
  }
  return {};
}

}  // namespace foothill
