#include "ops/reduce/reduction.h"

#include <bit>
#include <cstdlib>

#include "engine/array/parallel.h"
#include "ops/reduce/stage.h"
#include "runtime/range_watch.h"
#include "runtime/settings.h"
#include "simd/unbounded.h"

namespace foothill::ops {
namespace {

constexpr int64_t kFewestColumns = 8;
constexpr int64_t kMostColumns = 4096;  // Their states fit in the second-level cache.
constexpr int64_t kMostStagedColumns = 256;
constexpr int kMappingCost = 4;
constexpr int kFolds = std::countr_zero(unsigned{kLanes});

}  // namespace

/// One run of a reducer. A task is one chunk of a group of neighbouring results.
class Reduction::Pass {
 public:
  Pass(const Reduction& of, const Reducer& reducer, const ReduceOptions& options)
      : of_(of),
        reducer_(reducer),
        options_(options),
        fetched_(options.mapping != nullptr ? options.mapping->from : reducer.input),
        conversion_(Settings::Get().simd_target(), {of.input_.dtype, of.dtype_, fetched_}),
        size_(SizeOf(of.input_.dtype)),
        state_size_(SizeOf(reducer.state) * reducer.state_width),
        outer_(of.kept_),
        across_(outer_.TakeInnermost()),
        along_(of.reduced_.innermost()),
        chunks_(std::max<int64_t>(CeilDiv(of.length_, kChunk), 1)),
        states_(reducer.state, {chunks_, of.count_ * reducer.state_width}) {
    is_plain_sum_ = of.producer_ != nullptr && options.mapping == nullptr && conversion_.empty() &&
                    &reducer == &ReducerFor(Measure::kSum, of.dtype_);
    if (options.indices != nullptr) indices_ = Array(DType::kInt64, states_.shape);
  }

  Array Run() {
    const bool maps = options_.mapping != nullptr;
    const Producer* producer = of_.producer_;
    const int cost = (maps ? kMappingCost : 1) + (producer != nullptr ? producer->cost() : 0);
    const int threads = ThreadsForElements(of_.input_.count(), int64_t{SizeOf(fetched_)} * cost);
    const bool interleaved = producer == nullptr && across_.size > 1 && of_.length_ > 0 &&
                             std::abs(across_.strides[0]) < std::abs(along_.strides[0]);
    const bool by_columns =
        interleaved && of_.reduced_.axes.size() == 1 && across_.size >= kFewestColumns;
    const bool staged =
        maps || producer != nullptr || !conversion_.empty() || !of_.input_.IsAligned() ||
        (by_columns ? across_ : along_).strides[0] != size_ || of_.reduced_.axes.size() > 1;
    int64_t group = kChunk / std::clamp<int64_t>(of_.length_, 1, kChunk);
    if (by_columns) {
      const int64_t pieces = CeilDiv(threads, chunks_ * outer_.count());
      group = std::min(staged ? kMostStagedColumns : kMostColumns,
                       CeilDiv(across_.size, pieces * kLanes) * kLanes);
    }
    const int64_t groups = CeilDiv(across_.size, group);
    const int64_t all_groups = groups * outer_.count();
    const int64_t stage_bytes = staged ? Stage::kBytes : 0;
    const int64_t lane_bytes = by_columns ? (kFolds + 1) * group * state_size_ : 0;

    std::atomic<uint32_t> raised = 0;
    int64_t first_chunk = 0;
    int64_t chunks = 0;
    const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
      const RangeWatch watch;
      const Stage stage(conversion_, size_, SizeOf(fetched_), of_.input_.IsAligned(), scratch);
      Leader leader;
      for (int64_t task = begin; task < end; ++task) {
        // Tasks that follow each other read memory that does.
        const int64_t chunk = first_chunk + (interleaved ? task / all_groups : task % chunks);
        const int64_t number = interleaved ? task % all_groups : task / chunks;
        const int64_t first = number % groups * group;
        const Task own =
            MakeTask(chunk, number / groups, first, std::min(group, across_.size - first));
        if (by_columns) {
          RunColumns(own, stage, staged, scratch + stage_bytes);
        } else if (producer == nullptr || !SumWhileProducing(own, stage)) {
          RunRows(own, stage, leader);
        }
      }
      if (watch.tripped()) raised |= watch.flags();
    };
    for (; first_chunk < chunks_; first_chunk += chunks) {
      chunks = std::min(of_.bands_ ? of_.bands_->chunks() : chunks_, chunks_ - first_chunk);
      if (of_.bands_) first_held_ = of_.bands_->Load(first_chunk);
      ParallelForWithScratch(all_groups * chunks, threads, stage_bytes + lane_bytes, run);
    }
    RangeWatch::Raise(raised);  // The caller watches only its own thread.
    return FoldChunks();
  }

 private:
  struct Task {
    std::byte* data;  // Of the first result's first value, in any chunk.
    int64_t first_result;
    int64_t results;
    int64_t length;
    ReducedBlock block;
  };

  /// The most extreme value in the chunks of one result that a thread has done so far.
  struct Leader {
    int64_t result = -1;
    const std::byte* state = nullptr;
  };

  Task MakeTask(int64_t chunk, int64_t outer, int64_t first, int64_t results) const {
    const int64_t result = outer * across_.size + first;
    const int64_t place = chunk * of_.count_ + result;
    ReducedBlock block{};
    if (options_.centers != nullptr) block.centers = options_.centers->As<double>() + result;
    if (options_.indices != nullptr) block.indices = indices_.As<int64_t>() + place;
    block.parameter = options_.parameter;
    block.states = states_.data + place * state_size_;
    block.first_index = chunk * kChunk;
    return {of_.input_.data + outer_.OffsetsOf(outer)[0] + first * across_.strides[0], result,
            results, std::min(kChunk, of_.length_ - block.first_index), block};
  }

  /// `center_strides` lead from a value to the centers of those below and beside it.
  ReducedBlock With(ReducedBlock block, TileLayout tile, TileShape shape, const Stage& stage,
                    const Dims& center_strides) const {
    if (const Mapping* mapping = options_.mapping; mapping != nullptr && shape.cols > 0) {
      const Dims sizes{shape.rows, shape.cols};
      auto* centers = reinterpret_cast<std::byte*>(const_cast<double*>(block.centers));
      mapping->apply({tile.data, fetched_, sizes, {tile.row_stride / SizeOf(fetched_), 1}},
                     {centers, DType::kDouble, sizes, center_strides}, mapping->factor,
                     View::Contiguous(stage.spare(), mapping->to, sizes));
      tile = TileLayout::Packed(stage.spare(), shape, SizeOf(mapping->to));
    }
    block.data = tile.data;
    block.row_stride = tile.row_stride;
    block.rows = shape.rows;
    block.cols = shape.cols;
    return block;
  }

  int64_t FirstProduced(const Task& task) const {
    return task.first_result * of_.length_ + task.block.first_index;
  }

  /// The values then go from the producer's registers to the lanes. False if they cannot.
  bool SumWhileProducing(const Task& task, const Stage& stage) const {
    static_assert(Routine::kSumLanes == kLanes);
    const Producer& producer = *of_.producer_;
    if (!is_plain_sum_) return false;
    const int64_t first = FirstProduced(task);
    auto* lanes = reinterpret_cast<double*>(stage.spare());
    const int64_t done = producer.SumRows(first, task.length, task.results, lanes);
    if (done == 0) return false;
    ReducedBlock block = task.block;
    block.begun = stage.spare();
    block.rows = task.results;
    block.cols = task.length - done;
    if (block.cols == 0) return reducer_.rows(block), true;
    block.rows = 1;
    for (int64_t row = 0; row < task.results; ++row) {
      block.data = stage.Fetch(producer, first + row * task.length + done, {1, block.cols}).data;
      reducer_.rows(block);
      block.states += state_size_;
      block.begun += kLanes * state_size_;
    }
    return true;
  }

  void RunRows(const Task& task, const Stage& stage, Leader& leader) const {
    const TileShape shape{task.results, task.length};
    TileLayout tile{};
    if (of_.producer_ != nullptr) {
      tile = stage.Fetch(*of_.producer_, FirstProduced(task), shape);
    } else if (task.length > 0) {
      tile = stage.Fetch(task.data, across_.strides[0], of_.reduced_,
                         task.block.first_index - first_held_, shape);
    }
    const ReducedBlock block = With(task.block, tile, shape, stage, {1, 0});
    reducer_.rows(block);
    if (block.indices == nullptr) return;
    // A chunk that does not beat an earlier one needs no index.
    const bool follows = task.results == 1 && task.first_result == leader.result;
    if (follows && !reducer_.beats(block.states, leader.state)) return;
    leader = {task.first_result, block.states};
    reducer_.locate_in_rows(block);
  }

  void RunColumns(const Task& task, const Stage& stage, bool staged, std::byte* lane_states) const {
    const int64_t batch = staged ? kChunk / task.results : kChunk;
    const auto rows = [&](int64_t first, int64_t step, int64_t available) {
      const TileShape shape{std::min(batch, available), task.results};
      const TileLayout memory{
          task.data + (task.block.first_index - first_held_ + first) * along_.strides[0],
          step * along_.strides[0], across_.strides[0]};
      return With(task.block, stage.Fetch(memory, shape), shape, stage, {0, 1});
    };

    // In bit-reversed order, each lane comes next to the one that it folds with. So the states are
    // a short stack, which stays in the cache.
    const int lanes = task.length > kLanes ? kLanes : 1;
    const int64_t bytes = task.results * state_size_;
    std::byte* top = lane_states;
    for (int turn = 0; turn < lanes; ++turn, top += bytes) {
      int lane = 0;
      for (int bit = 0; bit < kFolds; ++bit) lane = 2 * lane + (turn >> bit & 1);
      for (int64_t row = lane; row < task.length; row += batch * lanes) {
        ReducedBlock block = rows(row, lanes, CeilDiv(task.length - row, lanes));
        block.states = top;
        block.resumes = row != lane;
        reducer_.columns(block);
      }
      for (int pending = turn; pending % 2 == 1; pending /= 2, top -= bytes) {
        reducer_.merge(top - bytes, top, task.results);
      }
    }
    std::memcpy(task.block.states, lane_states, bytes);

    if (task.block.indices == nullptr) return;
    for (int64_t row = (task.length - 1) / batch * batch; row >= 0; row -= batch) {
      ReducedBlock block = rows(row, 1, task.length - row);
      block.first_index += row;
      reducer_.locate_in_columns(block);
    }
  }

  Array FoldChunks() {
    const int64_t count = of_.count_;
    const auto states = [&](int64_t chunk) { return states_.data + chunk * count * state_size_; };
    if (options_.indices != nullptr) {
      auto* indices = indices_.As<int64_t>();
      for (int64_t chunk = 1; chunk < chunks_; ++chunk) {
        reducer_.merge_later(states(0), indices, states(chunk), indices + chunk * count, count);
      }
      indices_.Show(indices_.At(0, 0));
      *options_.indices = std::move(indices_);
    } else {
      for (int64_t left = chunks_; left > 1; left = CeilDiv(left, 2)) {
        reducer_.merge(states(0), states(CeilDiv(left, 2)), left / 2 * count);
      }
    }
    states_.Show(states_.At(0, 0));
    return std::move(states_);
  }

  const Reduction& of_;
  const Reducer& reducer_;
  const ReduceOptions& options_;
  DType fetched_;
  Conversion conversion_;
  int size_;
  int state_size_;
  Walk<1> outer_;
  Walk<1>::Axis across_;  // From one result to the next.
  Walk<1>::Axis along_;   // From one value to the next.
  int64_t chunks_;
  bool is_plain_sum_;
  int64_t first_held_ = 0;  // The position of the value at which the data starts.
  Array states_;
  Array indices_;
};

Reduction::Reduction(const View& input, AxisSet axes, DType dtype) : input_(input), dtype_(dtype) {
  const bool order_matters = !IsIntegral(dtype);
  if (order_matters && Bands::AreNeeded(input, axes)) input_ = bands_.emplace(input, axes).view();
  const int64_t size = input.count() > 0 ? SizeOf(input.dtype) : 0;  // No stride of it is used.
  results_ = View::Contiguous(nullptr, dtype, input.shape);
  Dims kept;
  Dims reduced;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!axes[axis]) {
      kept.push_back(axis);
      continue;
    }
    results_.shape[axis] = 1;
    length_ = SaturatedProduct(length_, input.shape[axis]);
    if (size > 0) reduced.push_back(axis);
  }
  const auto is_further_out = [&](int a, int b) {
    return std::abs(input_.strides[a]) > std::abs(input_.strides[b]);
  };
  kept.sort(is_further_out);
  if (!order_matters) reduced.sort(is_further_out);
  for (const int64_t axis : reduced) reduced_.Add(input.shape[axis], {input_.strides[axis] * size});
  for (const int64_t axis : kept) kept_.Add(input.shape[axis], {input_.strides[axis] * size});
  for (int i = kept.size() - 1; i >= 0; --i) {
    results_.strides[kept[i]] = std::exchange(count_, count_ * input.shape[kept[i]]);
  }
}

Array Reduction::Run(Measure measure, const ReduceOptions& options) const {
  const DType dtype = options.mapping != nullptr ? options.mapping->to : dtype_;
  return Pass(*this, ReducerFor(measure, dtype), options).Run();
}

Array Reduction::Sums(Measure measure, double divisor) const {
  const auto quotients = [&](const Mapping* mapping) {
    Array sums = Run(measure, {.mapping = mapping});
    if (divisor == 1) return sums;
    for (double& part : Doubles(sums)) part /= divisor;
    return sums;
  };
  const RangeWatch watch;
  Array sums = quotients(nullptr);
  if (RealOf(dtype_) == DType::kDouble && watch.overflowed()) {
    const Mapping scaling = Scaling(dtype_, kSumScale);
    MendSums(Doubles(sums), Doubles(quotients(&scaling)));
  }
  return sums;
}

Array Reduction::Products() const {
  const RangeWatch watch;
  Array products = Run(Measure::kProduct);
  if (IsIntegral(dtype_) || !watch.tripped()) return products;
  const Array unbounded = Run(Measure::kUnboundedProduct);
  for (const auto* next = unbounded.As<Unbounded>(); double& part : Doubles(products)) {
    part = static_cast<double>(*next++);
  }
  return products;
}

View Reduction::Shaped(const View& states) const {
  return {states.data, states.dtype, results_.shape, results_.strides};
}

void Reduction::Store(const View& states, const View& out) const {
  CopyView(Shaped(states), out.Reshaped(results_.shape));
}

}  // namespace foothill::ops
