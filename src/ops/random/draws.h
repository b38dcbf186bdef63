// What the random operators share.
#pragma once

#include "engine/array/call.h"
#include "engine/array/parallel.h"
#include "ops/random/samplers.h"

namespace foothill::ops {

inline RandomStream StreamOf(const ArrayCall& call) {
  return {static_cast<uint64_t>(call.Integer("seed")),
          static_cast<uint64_t>(call.Integer("offset"))};
}

/// Calls `body(draw)` on draws that cover the first `count` values, on several threads.
template <class Body>
void ForEachDraw(RandomStream stream, int64_t count, const Body& body) {
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * kDrawSize; first < end * kDrawSize; first += kDrawSize) {
      body(Draw{stream, first, static_cast<int>(std::min<int64_t>(kDrawSize, count - first))});
    }
  };
  ParallelFor(CeilDiv(count, kDrawSize), ThreadsForElements(count, 32), run);
}

/// A parameter as a double for each element of a result, whether it is a number or a tensor.
class PerElement {
 public:
  /// `number` stands in if there is no such tensor.
  PerElement(const NamedView* tensor, double number, const Dims& shape);

  double operator[](int64_t position) const { return values_.As<double>()[position * step_]; }

 private:
  Array values_;
  int64_t step_ = 0;
};

/// Every element of `view` is in [lowest, highest], which `rule` says in words.
Status CheckValues(const NamedView& view, double lowest, double highest, const char* rule);

/// The output must have a shape already, since no input gives one.
Status CheckShapeKnown(const NamedView& out);

}  // namespace foothill::ops
