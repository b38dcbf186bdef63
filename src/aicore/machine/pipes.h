// The four pipes of a core: what each knows to be finished, and when it is next free.
//
// The model runs instructions at once, in program order. Whether a device would too is a question
// of happens-before. A pipe's work is cut into epochs wherever it signals, and a pipe that waits
// learns of all the epochs that the signal follows.
#pragma once

#include <array>
#include <vector>

#include "aicore/machine/chip.h"
#include "runtime/profile.h"

namespace foothill::aicore {

/// In the order of pipe_t.
enum Pipe : uint8_t { kScalar, kVector, kLoad, kStore };
inline constexpr std::array kPipes = {kScalar, kVector, kLoad, kStore};

template <class T>
using PerPipe = std::array<T, kPipes.size()>;

/// The last finished epoch of each pipe.
using Epochs = PerPipe<int64_t>;

inline void Join(Epochs& into, const Epochs& more) {
  for (const Pipe pipe : kPipes) into[pipe] = std::max(into[pipe], more[pipe]);
}

/// What a signal carries.
struct Token {
  Epochs finished{};
  double time = 0;
};

/// In cycles from the start of the block.
struct Interval {
  double start;
  double end;
};

class Pipes {
 public:
  explicit Pipes(double bytes_per_cycle) : bytes_per_cycle_(bytes_per_cycle) {}

  /// Of the work that `pipe` is given now.
  int64_t epoch(Pipe pipe) const { return epoch_[pipe]; }

  /// Whether the next work on `pipe` starts after that epoch of `other` has ended.
  bool Follows(Pipe pipe, Pipe other, int64_t epoch) const { return known_[pipe][other] >= epoch; }

  Token Signal(Pipe pipe);

  /// A wait on S holds back every pipe, since S issues their work.
  void Await(Pipe pipe, const Token& token);

  void Order(Pipe from, Pipe to) { Await(to, Signal(from)); }
  void Drain();

  Interval Run(Pipe pipe, Cost cost);

  double end() const;
  double ready(Pipe pipe) const { return ready_[pipe]; }
  const PerPipe<double>& busy() const { return busy_; }

 private:
  double Transfer(double start, double cycles);

  double bytes_per_cycle_;
  Epochs epoch_ = {1, 1, 1, 1};
  PerPipe<Epochs> known_{};
  PerPipe<double> ready_{};
  PerPipe<double> busy_{};
  std::vector<Interval> transfers_;  // Recent ones, in order. MTE2 and MTE3 share the bandwidth.
};

}  // namespace foothill::aicore
