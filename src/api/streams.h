#pragma once

#include "acl/acl_base.h"
#include "api/handles.h"

namespace foothill::api {

/// Work is finished before its call returns, so a stream has nothing to hold.
struct Stream {
  static constexpr HandleKind kKind = HandleKind::kStream;
  static constexpr const char* kNoun = "aclrtStream";
};

/// Null is the default stream.
inline Status CheckStream(aclrtStream stream) {
  return stream == nullptr ? Status() : CheckAlive<Stream>(stream, "stream");
}

Status CheckTimeout(int32_t timeout);

}  // namespace foothill::api
