#pragma once

#include "acl/acl_base.h"
#include "api/handles.h"

namespace foothill::api {

/// Work is finished before its call returns, so a stream has nothing to hold.
struct Stream {
  static constexpr HandleKind kKind = HandleKind::kStream;
  static constexpr const char* kNoun = "aclrtStream";
};

/// That of the operator which this thread runs, for a user's solution.
inline thread_local aclrtStream running_stream = nullptr;

/// Null is the default stream.
inline Status CheckStream(aclrtStream stream) {
  return stream == nullptr ? Status() : CheckAlive<Stream>(stream, "stream");
}

Status CheckTimeout(int32_t timeout);

/// Keeps a launch's failure until `stream`, or the device, is next synchronised. The first stays.
void Defer(aclrtStream stream, const Status& failure);

/// Gives one failure that any stream has kept, and forgets them all.
Status SynchronizeAllStreams();

}  // namespace foothill::api
