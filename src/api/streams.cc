// Streams and events.
#include "api/streams.h"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include "acl/acl_rt.h"
#include "api/boundary.h"
#include "hostcheck/checks.h"
#include "runtime/fork_lock.h"

namespace foothill::api {
namespace {

using Clock = std::chrono::steady_clock;
constexpr Clock::time_point kNever = Clock::time_point::min();

struct Event {
  static constexpr HandleKind kKind = HandleKind::kEvent;
  static constexpr const char* kNoun = "aclrtEvent";
  std::atomic<Clock::time_point> recorded = kNever;
};

constinit std::mutex failures_mutex;
[[maybe_unused]] const bool kFailuresAcrossFork = HoldAcrossFork<failures_mutex>();

/// Null until a launch fails, so that synchronising takes no lock in other programs.
constinit std::atomic<std::map<aclrtStream, Status>*> failures = nullptr;

Status Synchronize(aclrtStream stream) {
  FOOTHILL_TRY(CheckStream(stream));
  if (hostcheck::IsOn()) hostcheck::AwaitStream(stream);
  if (failures == nullptr) return {};
  const std::lock_guard lock(failures_mutex);
  auto kept = failures.load()->extract(stream);
  return kept ? std::move(kept.mapped()) : Status();
}

template <class T>
aclError Create(const char* function, void** handle, const char* name) {
  return RuntimeCall(function, [&]() -> Status {
    FOOTHILL_TRY(CheckNotNull(handle, name));
    *handle = NewHandle<T>();
    return {};
  });
}

Status Stamp(aclrtEvent event, aclrtStream stream, Clock::time_point time) {
  Event* found = nullptr;
  FOOTHILL_TRY(Lookup(event, "event", found));
  FOOTHILL_TRY(CheckStream(stream));
  if (hostcheck::IsOn()) {
    time == kNever ? hostcheck::ForgetEvent(event) : hostcheck::RecordEvent(event, stream);
  }
  found->recorded = time;
  return {};
}

/// A program that is told that an event is complete has waited for it.
Status Await(aclrtEvent event) {
  FOOTHILL_TRY(CheckAlive<Event>(event, "event"));
  if (hostcheck::IsOn()) hostcheck::AwaitEvent(event);
  return {};
}

Status DestroyStream(aclrtStream stream) {
  FOOTHILL_TRY(Destroy<Stream>(stream, "stream"));
  if (hostcheck::IsOn()) hostcheck::AwaitAndForgetStream(stream);
  return {};
}

Status RecordedTime(aclrtEvent event, const char* name, Clock::time_point& time) {
  Event* found = nullptr;
  FOOTHILL_TRY(Lookup(event, name, found));
  time = found->recorded;
  if (time != kNever) return {};
  return InvalidParam("`{}` must have been recorded, but {} has not, or was reset", name, event);
}

}  // namespace

void Defer(aclrtStream stream, const Status& failure) {
  const std::lock_guard lock(failures_mutex);
  if (failures == nullptr) failures = new std::map<aclrtStream, Status>;
  failures.load()->try_emplace(stream, Fail(failure.fault(), "{}", failure.message()));
}

Status SynchronizeAllStreams() {
  if (hostcheck::IsOn()) hostcheck::AwaitDevice();
  if (failures == nullptr) return {};
  const std::lock_guard lock(failures_mutex);
  auto kept = std::exchange(*failures.load(), {});
  return kept.empty() ? Status() : std::move(kept.begin()->second);
}

Status CheckTimeout(int32_t timeout) {
  if (timeout >= -1) return {};
  return InvalidParam("`timeout` must be milliseconds, or -1 for none, but is {}", timeout);
}

}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Create<Stream>(__func__, stream, "stream");
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flags*/) {
  return Create<Stream>(__func__, stream, "stream");
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return DestroyStream(stream); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return DestroyStream(stream); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return Synchronize(stream); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return RuntimeCall(__func__, [&] {
    FOOTHILL_TRY(CheckTimeout(timeout));
    return Synchronize(stream);
  });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return RuntimeCall(__func__, [&] {
    FOOTHILL_TRY(CheckStream(stream));
    if (hostcheck::IsOn()) hostcheck::AwaitStream(stream);
    return Give(status, "status", ACL_STREAM_STATUS_COMPLETE);
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return RuntimeCall(__func__, [&]() -> Status {
    FOOTHILL_TRY(CheckStream(stream));
    FOOTHILL_TRY(CheckAlive<Event>(event, "event"));
    if (hostcheck::IsOn()) hostcheck::WaitForEvent(stream, event);
    return {};
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) { return Create<Event>(__func__, event, "event"); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
  return Create<Event>(__func__, event, "event");
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return RuntimeCall(__func__, [&] {
    if (hostcheck::IsOn()) hostcheck::ForgetEvent(event);
    return Destroy<Event>(event, "event");
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return RuntimeCall(__func__, [&] { return Await(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return Stamp(event, stream, Clock::now()); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return Stamp(event, stream, kNever); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return RuntimeCall(__func__, [&] {
    Event* found = nullptr;
    FOOTHILL_TRY(Lookup(event, "event", found));
    FOOTHILL_TRY(Await(event));
    return Give(status, "status",
                found->recorded.load() == kNever ? ACL_EVENT_RECORDED_STATUS_NOT_READY
                                                 : ACL_EVENT_RECORDED_STATUS_COMPLETE);
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return RuntimeCall(__func__, [&] {
    FOOTHILL_TRY(Await(event));
    return Give(status, "status", ACL_EVENT_WAIT_STATUS_COMPLETE);
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  return RuntimeCall(__func__, [&] {
    Clock::time_point from;
    Clock::time_point to;
    FOOTHILL_TRY(RecordedTime(start, "start", from));
    FOOTHILL_TRY(RecordedTime(end, "end", to));
    return Give(ms, "ms", std::chrono::duration<float, std::milli>(to - from).count());
  });
}
