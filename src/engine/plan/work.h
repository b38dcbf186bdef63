// How an operator that is not made of others adds its step:
//
//   return Using(plan, given.self, given.out).Run([=](const View& self, const View& out) { ... });
//
// The work gets each tensor as it lies in phase two, and must keep none from phase one. It writes
// those that are Outputs, and gets them as Output::Expect asked. It returns a Status, or nothing.
#pragma once

#include <numeric>
#include <tuple>

#include "engine/plan/planner.h"
#include "engine/plan/steps.h"

namespace foothill {

/// An input that the work can read even if its output is the same view.
struct InPlace {
  const Operand& input;
};

/// The tensors of a step. Each is an Operand, an Output, a pointer that may be null, or a list.
template <class... Tensors>
class Using {
 public:
  explicit Using(Planner& planner, const Tensors&... tensors)
      : planner_(planner), tensors_(tensors...) {}

  /// For work that checks the inputs' values, which can be wrong even if every result is empty.
  Using& EvenIfEmpty(bool runs = true) {
    runs_if_empty_ = runs;
    return *this;
  }

  /// For work that cannot fail, and that joins elements only along `axes` of the first tensor. The
  /// other inputs broadcast to that one. Such a step may run on a few rows at a time.
  Using& Along(AxisSet axes) {
    const int rank = First(std::get<0>(tensors_)).rank();
    for (free_axes_ = 0; free_axes_ < rank && !axes[free_axes_];) ++free_axes_;
    return *this;
  }

  /// The same for work with one input, which it only hands to a Reduction over those axes. If they
  /// are the last ones, the input may come with a producer in the place of memory.
  Using& Reducing(AxisSet axes) {
    const View& input = First(std::get<0>(tensors_));
    takes_producer_ = true;
    for (int axis = Along(axes).free_axes_; axis < input.rank(); ++axis) {
      takes_producer_ &= axes[axis] || input.shape[axis] == 1;
    }
    return *this;
  }

  template <class Work>
  Status Run(Work work) {
    const auto add = [&](const Tensors&... tensors) -> WorkStep& {
      const Counts counts = {CountOf(tensors)...};
      auto& step = planner_.plan().Make<TheStep<Work>>(planner_, counts, std::move(work));
      (Add(step, tensors), ...);
      return step;
    };
    WorkStep& step = std::apply(add, tensors_);
    step.free_axes = free_axes_;
    step.takes_producer = takes_producer_;
    step.runs_if_empty |= runs_if_empty_;
    planner_.Append(step);
    return {};
  }

 private:
  using Counts = std::array<size_t, sizeof...(Tensors)>;

  template <class T>
  static constexpr bool kIsList = std::ranges::range<T>;

  static const View& First(const View& tensor) { return tensor; }
  static const View& First(InPlace tensor) { return tensor.input; }

  static size_t Sum(const Counts& counts, size_t end) {
    return std::accumulate(counts.begin(), counts.begin() + end, size_t{0});
  }

  template <class T>
  static size_t CountOf(const T& tensor) {
    if constexpr (kIsList<T>) return tensor.size();
    if constexpr (std::is_pointer_v<T>) return tensor != nullptr ? 1 : 0;
    return 1;
  }

  template <class T>
  static void Add(WorkStep& step, const T& tensor) {
    if constexpr (kIsList<T>) {
      for (const auto& item : tensor) Add(step, item);
    } else if constexpr (std::is_pointer_v<T>) {
      if (tensor != nullptr) Add(step, *tensor);
    } else if constexpr (std::is_same_v<T, InPlace>) {
      step.Add(tensor.input, Use::kRead, Sharing::kSameView);
    } else if constexpr (std::is_same_v<T, Output>) {
      step.Add(tensor, Use::kWrite, Sharing::kNever, &tensor.need);
      step.runs_if_empty |= tensor.need.layout == Layout::kDelivered;
    } else {
      step.Add(tensor, Use::kRead, Sharing::kNever);
    }
  }

  template <class T>
  static decltype(auto) Take(Operands own) {
    if constexpr (kIsList<T>) {
      return Operands(own);
    } else if constexpr (std::is_pointer_v<T>) {
      return own.empty() ? nullptr : own.data();
    } else {
      return own[0];
    }
  }

  template <class Work>
  class TheStep final : public WorkStep {
   public:
    TheStep(Planner& planner, const Counts& counts, Work work)
        : WorkStep(planner.plan(), planner.name(), Sum(counts, counts.size())),
          counts_(counts),
          work_(std::move(work)) {}

    Status RunOn(Operands all) const override {
      return RunOn(all, std::index_sequence_for<Tensors...>());
    }

   private:
    template <size_t... kIndex>
    Status RunOn(Operands all, std::index_sequence<kIndex...> /*indices*/) const {
      const auto run = [&] {
        return work_(Take<Tensors>(all.subspan(Sum(counts_, kIndex), counts_[kIndex]))...);
      };
      if constexpr (std::is_void_v<decltype(run())>) {
        return run(), Status();
      } else {
        return run();
      }
    }

    Counts counts_;
    Work work_;
  };

  Planner& planner_;
  std::tuple<const Tensors&...> tensors_;
  bool runs_if_empty_ = false;
  int free_axes_ = -1;
  bool takes_producer_ = false;
};

}  // namespace foothill
