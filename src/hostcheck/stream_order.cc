#include "hostcheck/stream_order.h"

#include <algorithm>

namespace foothill::hostcheck {

Ticket StreamOrder::Enqueue(Stream stream) { return {stream, ++streams_[stream][stream]}; }

bool StreamOrder::Precedes(Ticket work, std::optional<Stream> stream) const {
  const auto has_passed = [&](const Clock& clock) {
    const auto known = clock.find(work.stream);
    return known != clock.end() && known->second >= work.number;
  };
  if (!streams_.contains(work.stream) || has_passed(host_)) return true;
  const auto own = stream ? streams_.find(*stream) : streams_.end();
  return own != streams_.end() && has_passed(own->second);
}

void StreamOrder::AwaitAll() {
  for (auto& [stream, clock] : streams_) host_[stream] = clock[stream];
}

void StreamOrder::ForgetStream(Stream stream) {
  streams_.erase(stream);
  host_.erase(stream);
  for (auto& [other, clock] : streams_) clock.erase(stream);
  for (auto& [event, clock] : events_) clock.erase(stream);
}

void StreamOrder::Join(Clock& clock, const Clock& other) {
  for (const auto& [stream, number] : other) clock[stream] = std::max(clock[stream], number);
}

}  // namespace foothill::hostcheck
