#include <cfloat>
#include <cmath>

#include "ops/random/declarations.h"
#include "ops/random/draws.h"

namespace foothill::ops {
namespace {

/// Node i is the sum of nodes 2i and 2i + 1, and the last half are the weights. Sums are never
/// updated by subtraction, so a weight that is removed leaves no residue.
class WeightTree {
 public:
  WeightTree(std::span<const double> weights, double* nodes)
      : size_(std::ssize(weights)), nodes_(nodes) {
    const double scale = std::ranges::max(weights) > 0x1p960 ? 0x1p-64 : 1;  // Lest a sum overflow.
    for (int64_t i = 0; i < size_; ++i) {
      nodes_[size_ + i] = weights[i] > 0 ? std::max(weights[i] * scale, DBL_TRUE_MIN) : 0;
    }
    for (int64_t node = size_ - 1; node > 0; --node) Update(node);
  }

  /// Never the index of a weight of 0, however the sums have rounded.
  int64_t IndexAt(double fraction) const {
    double rest = fraction * nodes_[1];
    int64_t node = 1;
    while (node < size_) {
      node *= 2;
      if (rest >= nodes_[node] && nodes_[node + 1] > 0) rest -= nodes_[node++];
    }
    return node - size_;
  }

  void Remove(int64_t index) {
    nodes_[size_ + index] = 0;
    for (int64_t node = (size_ + index) / 2; node > 0; node /= 2) Update(node);
  }

 private:
  void Update(int64_t node) { nodes_[node] = nodes_[2 * node] + nodes_[2 * node + 1]; }

  int64_t size_;
  double* nodes_;
};

Status DrawIndices(const NamedView& self, bool replaces, RandomStream stream, const View& out) {
  FOOTHILL_TRY(CheckValues(self, 0, DBL_MAX, "finite and 0 or more"));
  const Array weights = Array::Dense(self, DType::kDouble);
  const int64_t size = self.shape.back();
  const int64_t samples = out.shape.back();
  const int64_t rows = out.count() / samples;
  const auto row_of = [&](int64_t row) {
    return std::span(weights.As<double>() + row * size, size);
  };
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t positive = std::ranges::count_if(row_of(row), [](double x) { return x > 0; });
    if (positive >= (replaces ? 1 : samples)) continue;
    return InvalidParam(
        "`self` must have {} or more positive weights in each row, but row {} has {}",
        replaces ? 1 : samples, row, positive);
  }

  const Array fractions(DType::kDouble, out.shape);
  const Sampler& sampler = SamplerFor(DType::kDouble);
  ForEachDraw(stream, out.count(), [&](const Draw& draw) {
    sampler.uniform(draw, {}, fractions.As<double>() + draw.first);
  });
  const auto run = [&](int64_t begin, int64_t end, std::byte* nodes) {
    for (int64_t row = begin; row < end; ++row) {
      WeightTree tree(row_of(row), reinterpret_cast<double*>(nodes));
      for (int64_t i = row * samples; i < (row + 1) * samples; ++i) {
        out.As<int64_t>()[i] = tree.IndexAt(fractions.As<double>()[i]);
        if (!replaces) tree.Remove(out.As<int64_t>()[i]);
      }
    }
  };
  ParallelForWithScratch(rows, ThreadsForElements(weights.count() + out.count(), 64),
                         2 * size * SizeOf(DType::kDouble), run);
  return {};
}

}  // namespace

Status PlanMultinomial(ArrayCall& call) {
  const NamedView& self = call["self"];
  const int64_t samples = call.Integer("numSamples");
  const bool replaces = call.Flag("replacement");
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  FOOTHILL_TRY(CheckAtLeast("numSamples", samples, 1));
  FOOTHILL_TRY(CheckNotEmpty(self, AxisSet().set(self.rank() - 1)));
  if (!replaces && samples > self.shape.back()) {
    return InvalidParam("`numSamples` must be at most {} without `replacement`, but is {}",
                        self.shape.back(), samples);
  }
  Dims shape = self.shape;
  shape.back() = samples;
  FOOTHILL_TRY(ExpectIndices(call, call["out"], shape, self.shape.back()));
  return call.Then([=, stream = StreamOf(call)](Tensors& t) {
    return DrawIndices(t["self"], replaces, stream, t["out"]);
  });
}

}  // namespace foothill::ops
