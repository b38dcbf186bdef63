// Random truth values, whole numbers and permutations.
#include <cmath>
#include <numeric>

#include "ops/random/declarations.h"
#include "ops/random/draws.h"

namespace foothill::ops {
namespace {

/// A whole number below `bound`, from all 128 bits of one block. No number is likelier than another
/// by more than a part in 2^64, so none needs to be drawn again.
uint64_t DrawBelow(RandomStream stream, int64_t block, uint64_t bound) {
  using Wide = unsigned __int128;
  uint32_t words[kWordsPerBlock];
  stream.Block(block, words);
  const Wide low = Wide{bound} * (uint64_t{words[1]} << 32 | words[0]);
  const Wide high = Wide{bound} * (uint64_t{words[3]} << 32 | words[2]);
  return static_cast<uint64_t>((high + (low >> 64)) >> 64);
}

/// Whether `dtype` has every whole number from `lowest` to `highest`.
bool HasWholeNumbers(DType dtype, int64_t lowest, int64_t highest) {
  if (IsComplex(dtype)) return false;
  if (IsIntegral(dtype)) {
    const IntegerRange range = RangeOf(dtype);
    return lowest >= range.lowest && std::cmp_less_equal(highest, range.highest);
  }
  const int half_digits = dtype == DType::kFloat16 ? 11 : 8;
  const int digits = IsHalf(dtype) ? half_digits : (dtype == DType::kFloat ? 24 : 53);
  return lowest >= -(int64_t{1} << digits) && highest <= int64_t{1} << digits;
}

/// Fisher and Yates's shuffle of the numbers below `n`. Place i holds its partner until its turn.
template <class T>
void Shuffle(RandomStream stream, T* values, int64_t n) {
  ParallelFor(n, ThreadsForElements(n, 200), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) values[i] = static_cast<T>(DrawBelow(stream, i, i + 1));
  });
  for (int64_t i = 0; i < n; ++i) {
    const T partner = values[i];
    values[i] = values[partner];
    values[partner] = static_cast<T>(i);
  }
}

}  // namespace

Status PlanBernoulliTensor(Planner& plan, const BernoulliTensorArguments& given) {
  FOOTHILL_TRY(CheckBroadcastsTo(given.prob, given.self.shape));
  if (given.prob.scalar) FOOTHILL_TRY(CheckValues(given.prob, 0, 1, "in [0, 1]"));
  FOOTHILL_TRY(given.out.Expect(given.self.shape, given.self.dtype, Layout::kAnyStrides));
  const auto work = [stream = StreamOf(given)](const Operand& prob, const View& out) -> Status {
    FOOTHILL_TRY(CheckValues(prob, 0, 1, "in [0, 1]"));
    const Sampler& sampler = SamplerFor(DType::kDouble);
    FillByBlocks(out, DType::kBool, 32, [&](int64_t first, const View& hits) {
      const PerElement chances(&prob, 0, out.shape, first, hits.count());
      ForEachDraw(stream, first, hits, [&](const Draw& draw, int64_t at) {
        double fractions[kDrawSize];
        sampler.uniform(draw, {}, fractions);
        for (int i = 0; i < draw.count; ++i)
          hits.As<bool>()[at + i] = fractions[i] < chances[at + i];
      });
    });
    return {};
  };
  return Using(plan, given.prob, given.out).Run(work);
}

Status PlanInplaceRandom(Planner& plan, const InplaceRandomArguments& given) {
  const auto& [self, from, to, seed, offset, output] = given;
  if (from >= to || !HasWholeNumbers(self.dtype, from, to - 1)) {
    return InvalidParam(
        "`from` must be below `to`, and {} must have every whole number between, but they are {} "
        "and {}",
        NameOf(self.dtype), from, to);
  }
  FOOTHILL_TRY(output.Expect(self.shape, self.dtype, Layout::kAnyStrides));
  const auto start = static_cast<uint64_t>(from);
  const uint64_t bound = static_cast<uint64_t>(to) - start;
  return Using(plan, output).Run([=, stream = StreamOf(given)](const View& out) {
    FillByBlocks(out, DType::kInt64, 200, [&](int64_t first, const View& block) {
      for (int64_t i = 0, count = block.count(); i < count; ++i) {
        block.As<uint64_t>()[i] = start + DrawBelow(stream, first + i, bound);
      }
    });
  });
}

Status PlanRandperm(Planner& plan, const RandpermArguments& given) {
  Output& output = given.out;
  const int64_t n = given.n;
  FOOTHILL_TRY(CheckAtLeast("n", n, 0));
  if (!output.is_open && !HasWholeNumbers(output.dtype, 0, n - 1)) {
    return InvalidParam("`out` must have a real dtype with every whole number below {}, but has {}",
                        n, NameOf(output.dtype));
  }
  const bool is_narrow = !output.is_open && SizeOf(output.dtype) <= 4 && n <= INT32_MAX;
  FOOTHILL_TRY(output.Expect({n}, is_narrow ? DType::kInt32 : DType::kInt64));
  return Using(plan, output).Run([=, stream = StreamOf(given)](const View& out) {
    is_narrow ? Shuffle(stream, out.As<int32_t>(), n) : Shuffle(stream, out.As<int64_t>(), n);
  });
}

}  // namespace foothill::ops
