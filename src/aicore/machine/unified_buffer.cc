#include "aicore/machine/unified_buffer.h"

#include <fmt/format.h>

#include <cstring>

#include "runtime/sanitizer.h"

namespace foothill::aicore {

UnifiedBuffer::UnifiedBuffer() { ForbidAccess(data(), kUbBytes); }

uint32_t UnifiedBuffer::Add(Range bytes, Site site) {
  Reserve(bytes.end);
  buffers_.push_back({bytes, site});
  return static_cast<uint32_t>(buffers_.size());
}

uint32_t UnifiedBuffer::Share(Range bytes, Site site) {
  Reserve(bytes.end);
  uint32_t& id = shared_[{bytes.begin, bytes.end, site.line, site.file}];
  if (id == 0) id = Add(bytes, site);
  return id;
}

void UnifiedBuffer::Reserve(int64_t end) {
  taken_ = std::max(taken_, end);
  if (end <= most_taken_) return;
  // Only now, since most blocks of a small launch use little of it.
  AllowAccess(data() + most_taken_, end - most_taken_);
  std::memset(data() + most_taken_, kGarbage, end - most_taken_);
  most_taken_ = end;
}

std::string UnifiedBuffer::Describe(Range bytes, uint32_t id) const {
  const Buffer& buffer = buffers_[id - 1];
  return fmt::format("Unified Buffer, bytes [{}, {}) of the tensor allocated at {}",
                     bytes.begin - buffer.bytes.begin, bytes.end - buffer.bytes.begin,
                     ToString(buffer.site));
}

}  // namespace foothill::aicore
