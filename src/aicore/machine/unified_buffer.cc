#include "aicore/machine/unified_buffer.h"

#include <fmt/format.h>

#include <cstring>

#include "runtime/sanitizer.h"

namespace foothill::aicore {

UnifiedBuffer::UnifiedBuffer() { ForbidAccess(data(), kUbBytes); }

uint32_t UnifiedBuffer::Add(Range bytes, Site site, Owner owner) {
  Reserve(bytes.end);
  buffers_.push_back({bytes, site});
  const auto id = static_cast<uint32_t>(buffers_.size());
  Hold(id, owner);
  return id;
}

uint32_t UnifiedBuffer::Share(Range bytes, Site site, Owner owner) {
  Reserve(bytes.end);
  uint32_t& id = shared_[{bytes.begin, bytes.end, site.line, site.file}];
  if (id != 0 && Find(id)->released) {
    Buffer& buffer = *Find(id);
    buffer = {.bytes = bytes,
              .site = site,
              .generation = buffer.generation + 1,
              .freed_at = *buffer.released};
    Hold(id, owner);
  } else if (id == 0 || Find(id)->owner.source != owner.source) {
    id = Add(bytes, site, owner);
  }
  return id;
}

void UnifiedBuffer::Hold(uint32_t id, Owner owner) {
  if (owner.source == nullptr) return;
  Buffer& buffer = *Find(id);
  buffer.owner = owner;
  holders_.ForEach(buffer.bytes, [&](Range /*part*/, uint32_t holder) {
    Buffer& earlier = *Find(holder);
    // Pools of one TPipe may share their addresses on purpose.
    const bool shared = earlier.owner.pipe == owner.pipe && earlier.owner.source != owner.source &&
                        owner.source != owner.pipe;
    if (holder == id || shared) return;
    earlier.successor = id;
    if (!earlier.released) earlier.rivals.push_back(id), buffer.rivals.push_back(holder);
  });
  holders_.Assign(buffer.bytes, id);
  held_.push_back(id);
}

void UnifiedBuffer::Release(const model::Arena* source, Site site) {
  std::erase_if(held_, [&](uint32_t id) {
    Buffer& buffer = *Find(id);
    if (buffer.owner.source == source || buffer.owner.pipe == source) buffer.released = site;
    return buffer.released.has_value();
  });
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
