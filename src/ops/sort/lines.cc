#include "ops/sort/lines.h"

#include <hwy/contrib/sort/vqsort.h>

#include "engine/array/array.h"
#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "ops/sort/keys.h"
#include "ops/sort/narrow.h"
#include "ops/sort/rank_search.h"

namespace foothill::ops {
namespace {

constexpr int64_t kShortestSharedLine = 1 << 15;
constexpr int64_t kSampled = 4096;  // For a first bound on the keys that may be selected.
constexpr int kSamplesPerBucket = 256;
constexpr int kMostBuckets = 64;

template <class Entry>
void SortEntries(Entry* entries, int64_t count) {
  static thread_local const hwy::Sorter sorter;
  sorter(entries, count, hwy::SortAscending());
}

/// All three arrays are dense, and the values are of a carrier dtype.
template <class Bits>
class LineSorter {
 public:
  LineSorter(const View& lines, const Ranks& ranks, const View& values, const View& indices)
      : keys_(lines.dtype, ranks.descending),
        kernels_(KeyKernelsOf<Bits>()),
        ranks_(ranks),
        lines_(lines.As<Bits>()),
        values_(values.As<Bits>()),
        indices_(indices.As<int64_t>()),
        length_(lines.shape.back()),
        line_count_(lines.count() / length_),
        needed_(ranks.rule == Ranks::Rule::kGiven ? ranks.first + ranks.count : length_) {}

  void Run() const {
    const int threads = ThreadsForElements(line_count_ * length_, Selects(length_) ? 8 : 200);
    if (line_count_ < threads && length_ >= kShortestSharedLine) {
      for (int64_t line = 0; line < line_count_; ++line) {
        Selects(length_ / threads) ? SelectTogether(line, threads) : SortTogether(line, threads);
      }
      return;
    }
    const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
      auto* entries = reinterpret_cast<Entry*>(scratch);
      for (int64_t line = begin; line < end; ++line) {
        Order(Line(line), 0, length_, entries);
        Write(line, entries, 0, ranks_.count);
      }
    };
    ParallelForWithScratch(line_count_, threads, Room(length_) * sizeof(Entry), run);
  }

 private:
  using Entry = typename Keys<Bits>::Entry;

  const Bits* Line(int64_t line) const { return lines_ + line * length_; }

  /// Whether so few places are needed that it pays to drop values while reading them.
  bool Selects(int64_t count) const { return count > 4 * (needed_ + kKeyBlock); }
  int64_t Room(int64_t count) const { return Selects(count) ? 2 * (needed_ + kKeyBlock) : count; }

  /// Leaves at least the needed entries of values [begin, end), in order.
  void Order(const Bits* values, int64_t begin, int64_t end, Entry* entries) const {
    if (!Selects(end - begin)) {
      kernels_.encode(keys_, values, begin, end, entries);
      return SortEntries(entries, end - begin);
    }
    const Entry* const full = entries + Room(end - begin);
    Bits last = kernels_.bound(keys_, values + begin, std::min(end - begin, kSampled), needed_);
    for (Entry* next = entries; begin < end; next = entries + needed_) {
      begin = kernels_.collect(keys_, values, begin, end, last, next, full);
      SortEntries(entries, next - entries);
      last = keys_.KeyOf(entries[needed_ - 1]);
      if (last-- == 0) break;  // A later equal value loses.
    }
  }

  int64_t FirstPlace(const Entry* entries) const {
    if (ranks_.rule == Ranks::Rule::kGiven) return ranks_.first;
    const int64_t numbers =
        CountLeading(length_, [&](int64_t i) { return !keys_.IsNan(keys_.KeyOf(entries[i])); });
    return ranks_.FirstPlace(length_, length_ - numbers);
  }

  /// Results [begin, end) of a line.
  void Write(int64_t line, const Entry* entries, int64_t begin, int64_t end) const {
    entries += FirstPlace(entries);
    const int64_t first = line * ranks_.count + begin;
    kernels_.decode(keys_, Line(line), entries + begin, end - begin,
                    values_ != nullptr ? values_ + first : nullptr,
                    indices_ != nullptr ? indices_ + first : nullptr);
  }

  int64_t PartStart(int64_t part, int parts) const {
    return part * (length_ / parts) + std::min(part, length_ % parts);
  }

  /// Each thread selects from a part of the line.
  void SelectTogether(int64_t line, int threads) const {
    const int64_t room = Room(length_ / threads);
    std::vector<Entry> entries(threads * room);
    ParallelFor(threads, threads, [&](int64_t begin, int64_t end) {
      for (int64_t part = begin; part < end; ++part) {
        Order(Line(line), PartStart(part, threads), PartStart(part + 1, threads),
              &entries[part * room]);
      }
    });
    for (int part = 1; part < threads; ++part) {
      std::copy_n(&entries[part * room], needed_, &entries[part * needed_]);
    }
    SortEntries(entries.data(), threads * needed_);
    Write(line, entries.data(), 0, ranks_.count);
  }

  /// Entries that cut the line into about equal buckets. All entries differ, so any data has some.
  std::vector<Entry> Splitters(const Bits* values, int buckets) const {
    std::vector<Entry> sample(buckets * kSamplesPerBucket);
    const int64_t step = length_ / std::ssize(sample);
    for (int64_t i = 0; i < std::ssize(sample); ++i) {
      const auto jitter = static_cast<int64_t>(i * 0x9e3779b97f4a7c15 >> 8) % step;
      sample[i] = keys_.Join(keys_.Of(values[i * step + jitter]), i * step + jitter);
    }
    SortEntries(sample.data(), std::ssize(sample));
    for (int i = 1; i < buckets; ++i) sample[i - 1] = sample[i * kSamplesPerBucket];
    sample.resize(buckets - 1);
    return sample;
  }

  /// Each thread deals a part of the line into buckets, and then sorts one of those.
  void SortTogether(int64_t line, int threads) const {
    const int parts = std::min(threads, kMostBuckets);
    const std::vector<Entry> splitters = Splitters(Line(line), parts);
    using Cursors = std::array<int64_t, kMostBuckets>;
    std::vector<Cursors> cursors(parts);
    const auto deal = [&](const auto& put) {
      ParallelFor(parts, parts, [&](int64_t first, int64_t last) {
        for (int64_t part = first; part < last; ++part) {
          Cursors own = cursors[part];
          ForEachEntry(line, PartStart(part, parts), PartStart(part + 1, parts), [&](Entry entry) {
            put(entry,
                own[CountLeading(parts - 1, [&](int64_t i) { return splitters[i] < entry; })]++);
          });
          cursors[part] = own;
        }
      });
    };
    deal([](Entry, int64_t) {});
    std::vector<int64_t> starts(parts + 1);
    for (int bucket = 0; bucket < parts; ++bucket) {
      int64_t& next = starts[bucket + 1] = starts[bucket];
      for (Cursors& of_part : cursors) next += std::exchange(of_part[bucket], next);
    }
    const Scratch memory(length_ * sizeof(Entry));
    auto* entries = reinterpret_cast<Entry*>(memory.data());
    deal([&](Entry entry, int64_t place) { entries[place] = entry; });
    ParallelFor(parts, parts, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        SortEntries(entries + starts[i], starts[i + 1] - starts[i]);
      }
    });
    ParallelFor(ranks_.count, threads,
                [&](int64_t begin, int64_t end) { Write(line, entries, begin, end); });
  }

  template <class Visitor>
  void ForEachEntry(int64_t line, int64_t begin, int64_t end, const Visitor& visit) const {
    constexpr int64_t kBatch = 512;
    Entry batch[kBatch];
    for (; begin < end; begin += kBatch) {
      const int64_t count = std::min(kBatch, end - begin);
      kernels_.encode(keys_, Line(line), begin, begin + count, batch);
      for (const Entry& entry : std::span(batch, count)) visit(entry);
    }
  }

  Keys<Bits> keys_;
  const KeyKernels<Bits>& kernels_;
  Ranks ranks_;
  const Bits* lines_;
  Bits* values_;
  int64_t* indices_;
  int64_t length_;
  int64_t line_count_;
  int64_t needed_;  // Places, from the first of the line on.
};

DType CarrierOfLines(const View& lines) {
  return CarrierOf(lines.dtype, lines.shape.back() > UINT32_MAX);
}

/// It copies whatever is not dense or not of the carrier.
void SortAsEntries(const View& lines, const Ranks& ranks, const View* values, const View* indices) {
  const DType carrier = CarrierOfLines(lines);
  const Array given = Array::Dense(lines, carrier);
  const Array sorted = values != nullptr ? Array::StandIn(*values, carrier) : Array();
  const Array origins = indices != nullptr ? Array::StandIn(*indices, DType::kInt64) : Array();
  if (SizeOf(carrier) == 4) {
    LineSorter<uint32_t>(given, ranks, sorted, origins).Run();
  } else {
    LineSorter<uint64_t>(given, ranks, sorted, origins).Run();
  }
  if (values != nullptr) CopyView(sorted, *values);
  if (indices != nullptr) CopyView(origins, *indices);
}

/// A few places from the start of a long line are among those of its pieces.
void SelectFromPieces(const View& line, const Ranks& ranks, const View* values,
                      const View* indices) {
  const int64_t needed = ranks.first + ranks.count;
  const int64_t pieces = line.count() / kLongLine;
  const Array best(line.dtype, {pieces, needed});
  const Array origins(DType::kInt64, best.shape);
  ParallelForEach(pieces, ThreadsForElements(line.count(), 8), [&](int64_t piece) {
    const int64_t start = piece * kLongLine;
    const View own_best = best.At(0, piece);
    const View own_origins = origins.At(0, piece);
    SortAsEntries(line.Slice(0, start, piece + 1 < pieces ? kLongLine : line.count() - start),
                  {.count = needed, .descending = ranks.descending}, &own_best, &own_origins);
    for (int64_t& origin : std::span(own_origins.As<int64_t>(), needed)) origin += start;
  });
  const Array chosen(DType::kInt64, {ranks.count});
  SortAsEntries(best.Flat(), ranks, values, &chosen);
  if (indices == nullptr) return;
  for (int64_t& i : std::span(chosen.As<int64_t>(), ranks.count)) i = origins.As<int64_t>()[i];
  CopyView(chosen, *indices);
}

void FindOnePlace(const View& line, const Ranks& ranks, const View* values, const View* indices) {
  const auto [element, position] = FindRank(line, ranks);
  if (values != nullptr) CopyView(element, *values);
  if (indices != nullptr) Fill(*indices, Scalar::Of(position));
}

using Ordering = void (*)(const View& lines, const Ranks& ranks, const View* values,
                          const View* indices);

/// A way that takes one long line at a time, as a vector, and no copy of it. Null if there is none.
Ordering LeanOrderingOf(const View& lines, const Ranks& ranks) {
  const int64_t length = lines.shape.back();
  if (length < kLongLine) return nullptr;
  if (ranks.rule == Ranks::Rule::kGiven && ranks.first + ranks.count <= kLongLine / 32) {
    const bool is_dense = lines.IsDense(CarrierOfLines(lines));
    return is_dense ? nullptr : SelectFromPieces;
  }
  if (ranks.count == 1) return FindOnePlace;
  return IsCounted(lines.dtype, length) ? SortByCounting : nullptr;
}

/// The one line of a slab, as a vector.
View OnlyLine(const View& slab) {
  return {slab.data, slab.dtype, {slab.shape.back()}, {slab.strides.back()}};
}

}  // namespace

void SortLines(const View& lines, const Ranks& ranks, const View* values, const View* indices) {
  if (lines.count() == 0) return;
  const int64_t length = lines.shape.back();
  const Ordering lean = LeanOrderingOf(lines, ranks);
  const int threads = ThreadsForElements(lines.count(), 200);
  const int64_t most =
      lean != nullptr ? length : SaturatedProduct(std::max(length, kLongLine), threads);
  const Slabs slabs(lines.shape, most, AxisSet().set(lines.rank() - 1));
  const bool shares_slabs = lean != nullptr && slabs.count() >= threads;
  ParallelForEach(slabs.count(), shares_slabs ? threads : 1, [&](int64_t slab) {
    const auto part = [&](const View* view) {
      if (view == nullptr) return View();
      return lean != nullptr ? OnlyLine(slabs.Of(*view, slab)) : slabs.Of(*view, slab);
    };
    const View own_values = part(values);
    const View own_indices = part(indices);
    (lean != nullptr ? lean : SortAsEntries)(part(&lines), ranks,
                                             values != nullptr ? &own_values : nullptr,
                                             indices != nullptr ? &own_indices : nullptr);
  });
}

}  // namespace foothill::ops
