#include "ops/sort/narrow.h"

#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "ops/sort/keys.h"

namespace foothill::ops {
namespace {

constexpr int64_t KeyCountOf(DType dtype) { return int64_t{1} << (8 * SizeOf(dtype)); }

/// The keys of a dtype of one or two bytes, which are below KeyCountOf that.
template <class Bits>
class NarrowKeys {
 public:
  NarrowKeys(DType dtype, bool descending)
      : keys_(dtype, descending), is_bool_(dtype == DType::kBool) {}

  bool IsNan(Bits key) const { return keys_.IsNan(key); }

  /// Calls `visit(key, value)` for the elements of `view` in row-major order.
  template <class Visitor>
  void ForEach(const View& view, const Visitor& visit) const {
    const Slabs slabs(view.shape);
    for (int64_t slab = 0; slab < slabs.count(); ++slab) {
      const Array values = Array::Dense(slabs.Of(view, slab), view.dtype);
      const NarrowKeys own = *this;  // No store can change a copy.
      for (const Bits bits : std::span(values.As<Bits>(), values.count())) {
        const Bits value = own.is_bool_ ? bits != 0 : bits;
        visit(own.keys_.Of(value), value);
      }
    }
  }

 private:
  Keys<Bits> keys_;
  bool is_bool_;
};

/// Each thread counts a part of the line, and then knows where its values go.
template <class Bits>
void SortNarrowLine(const View& line, const Ranks& ranks, const View* values, const View* indices) {
  const NarrowKeys<Bits> keys(line.dtype, ranks.descending);
  const int64_t key_count = KeyCountOf(line.dtype);
  const int64_t length = line.count();
  const int threads = ThreadsForElements(length, 32);
  const Slabs parts(line.shape, std::max(CeilDiv(length, threads), 8 * key_count));
  std::vector<int64_t> places(parts.count() * key_count);
  ParallelForEach(parts.count(), threads, [&](int64_t part) {
    int64_t* counts = &places[part * key_count];
    keys.ForEach(parts.Of(line, part), [=](Bits key, Bits /*value*/) { ++counts[key]; });
  });
  for (int64_t key = 0, next = -ranks.first; key < key_count; ++key) {
    for (int64_t part = 0; part < parts.count(); ++part) {
      next += std::exchange(places[part * key_count + key], next);
    }
  }
  ParallelForEach(parts.count(), threads, [&](int64_t part) {
    int64_t* next = &places[part * key_count];
    int64_t index = part * parts.largest();
    keys.ForEach(parts.Of(line, part), [&](Bits key, Bits value) {
      if (const int64_t place = next[key]++; place >= 0 && place < ranks.count) {
        if (values != nullptr) values->As<Bits>()[place * values->strides[0]] = value;
        if (indices != nullptr) indices->As<int64_t>()[place * indices->strides[0]] = index;
      }
      ++index;
    });
  });
}

template <class Bits>
Tally TallyNarrow(const View& view, int64_t* inverse) {
  const NarrowKeys<Bits> keys(view.dtype, false);
  std::vector<int64_t> counts(KeyCountOf(view.dtype));
  std::vector<Bits> firsts(counts.size());  // Of the two zeros.
  keys.ForEach(view, [&](Bits key, Bits value) {
    if (counts[key]++ == 0) firsts[key] = value;
  });
  const int64_t nans = keys.IsNan(counts.size() - 1) ? std::exchange(counts.back(), 0) : 0;
  const int64_t distinct = std::ssize(counts) - std::ranges::count(counts, 0) + nans;
  Tally tally{Array(view.dtype, {distinct}), Array(DType::kInt64, {distinct})};
  int64_t next = 0;
  const auto append = [&](Bits value, int64_t count) {
    tally.values.As<Bits>()[next] = value;
    tally.counts.As<int64_t>()[next] = count;
    return next++;
  };
  std::vector<int64_t> places(counts.size());
  for (size_t key = 0; key < counts.size(); ++key) {
    if (counts[key] > 0) places[key] = append(firsts[key], counts[key]);
  }
  if (nans == 0 && inverse == nullptr) return tally;
  keys.ForEach(view, [&](Bits key, Bits value) {
    const int64_t place = keys.IsNan(key) ? append(value, 1) : places[key];
    if (inverse != nullptr) *inverse++ = place;
  });
  return tally;
}

}  // namespace

bool IsCounted(DType dtype, int64_t length) {
  return SizeOf(dtype) <= 2 && length >= std::max(KeyCountOf(dtype), kSlabElements);
}

void SortByCounting(const View& line, const Ranks& ranks, const View* values, const View* indices) {
  const auto sort = SizeOf(line.dtype) == 1 ? SortNarrowLine<uint8_t> : SortNarrowLine<uint16_t>;
  sort(line, ranks, values, indices);
}

Tally TallyOf(const View& view, int64_t* inverse) {
  return (SizeOf(view.dtype) == 1 ? TallyNarrow<uint8_t> : TallyNarrow<uint16_t>)(view, inverse);
}

}  // namespace foothill::ops
