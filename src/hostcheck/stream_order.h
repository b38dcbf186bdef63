// What a device would be sure to have finished, by vector clocks. All threads count as one host.
#pragma once

#include <cstdint>
#include <map>

#include "hostcheck/checks.h"

namespace foothill::hostcheck {

/// A place in a stream's queue.
struct Ticket {
  Stream stream;
  uint64_t number;
};

class StreamOrder {
 public:
  Ticket Enqueue(Stream stream);

  /// Whether the work is done before what comes next on `stream`, or on the host if there is none.
  bool Precedes(Ticket work, std::optional<Stream> stream) const;

  void Record(Event event, Stream stream) { events_[event] = streams_[stream]; }
  void Wait(Stream stream, Event event) { Join(streams_[stream], events_[event]); }
  void AwaitEvent(Event event) { Join(host_, events_[event]); }
  void AwaitStream(Stream stream) { Join(host_, streams_[stream]); }
  void AwaitAll();

  void ForgetEvent(Event event) { events_.erase(event); }

  /// The host must have waited for it.
  void ForgetStream(Stream stream);

 private:
  /// Of each stream, the last ticket that comes before some point.
  using Clock = std::map<Stream, uint64_t>;

  static void Join(Clock& clock, const Clock& other);

  std::map<Stream, Clock> streams_;
  std::map<Event, Clock> events_;
  Clock host_;
};

}  // namespace foothill::hostcheck
