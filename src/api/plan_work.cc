#include "api/plan_work.h"

namespace foothill::api {
namespace {

using Addresses = std::vector<std::byte*>;

Addresses AddressesIn(const Plan& plan) {
  Addresses addresses;
  for (const Value* value = plan.arguments; value != nullptr; value = value->next_argument) {
    addresses.push_back(value->address);
  }
  return addresses;
}

void MoveTo(Plan& plan, const Addresses& addresses) {
  Value* value = plan.arguments;
  for (std::byte* address : addresses) {
    if (value->address != address) {  // Other threads may be running the plan as it is.
      value->address = address;
      plan.Follow(*value);
    }
    value = value->next_argument;
  }
}

/// A repeatable executor may have been given other addresses since it was captured.
class CapturedPlan final : public Work {
 public:
  CapturedPlan(std::shared_ptr<Keeper> keeper, Executor& executor, Workspace workspace)
      : Work(Kind::kOperator),
        keeper_(std::move(keeper)),
        plan_(executor.plan),
        work_(executor, nullptr, workspace),
        addresses_(AddressesIn(plan_)) {}

  Status Run(const Listeners& listeners) override { return work_.Run(listeners); }

  Status Replay(const CallSite& site, aclrtStream stream) override {
    struct Restore {
      ~Restore() { MoveTo(plan, addresses); }
      Plan& plan;
      Addresses addresses;
    } const restore{plan_, AddressesIn(plan_)};
    MoveTo(plan_, addresses_);
    return SubmitWatched(site, stream, work_);
  }

 private:
  std::shared_ptr<Keeper> keeper_;
  Plan& plan_;
  PlanWork work_;
  Addresses addresses_;
};

}  // namespace

hostcheck::Access AccessOf(const Value& argument) {
  return {.kind = hostcheck::Access::Kind::kTensor,
          .writes = argument.is_written,
          .name = argument.name,
          .base = argument.address - argument.descriptor.offset_bytes,
          .span = ByteSpanOf(argument),
          .view = argument.IsContiguous() ? nullptr : &argument,
          .item = argument.is_exclusive && argument.item == 0 ? -1 : argument.item};
}

void PlanWork::ListAccesses(Accesses& accesses) const {
  const Plan& plan = executor_.plan;
  for (const Value* value = plan.arguments; value != nullptr; value = value->next_argument) {
    // An output may be only read, as BatchNorm's running pair is outside training.
    const bool is_used =
        value->is_written || value->origin == Value::Origin::kInput || value->uses != nullptr;
    if (is_used && value->address != nullptr && value->count() > 0) {
      hostcheck::Access access = AccessOf(*value);
      access.is_picked =
          value->is_perhaps_used || (plan.picks && value->address == plan.arguments->address);
      accesses.push_back(access);
    }
  }
  const auto bytes = static_cast<uint64_t>(plan.workspace_bytes);
  if (bytes == 0 || workspace_.data == nullptr || workspace_.bytes < bytes) return;
  accesses.push_back(hostcheck::Access::OfBytes(hostcheck::Access::Kind::kWorkspace, "workspace",
                                                workspace_.data, bytes, true));
}

bool PlanWork::RunsKernels() const {
  for (const Step* step = executor_.plan.steps; step != nullptr; step = step->next) {
    if (step->engine != Engine::kCpu || step->guarded == Guarded::kYes) return true;
  }
  return has_user_solutions;
}

std::unique_ptr<Work> PlanWork::Keep() {
  std::shared_ptr<Keeper> keeper = executor_.keeper.lock();
  if (keeper == nullptr) executor_.keeper = keeper = std::make_shared<Keeper>();
  auto kept = std::make_unique<CapturedPlan>(keeper, executor_, workspace_);
  if (owner_ != nullptr) keeper->executor = std::move(*owner_);
  return kept;
}

}  // namespace foothill::api
