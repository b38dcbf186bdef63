#include "engine/array/tensors.h"

#include <stdexcept>

#include "core/overlap.h"

namespace foothill {

std::string NamedView::Label() const {
  return item < 0 ? fmt::format("`{}`", name) : fmt::format("`{}[{}]`", name, item);
}

std::string NamedView::Describe() const {
  return fmt::format("{} of shape {}", Label(), ToString(shape));
}

const NamedView* Tensors::Find(std::string_view key) const {
  const auto found = std::ranges::find(all, key, &NamedView::key);
  return found != all.end() ? &*found : nullptr;
}

const NamedView& Tensors::operator[](std::string_view key) const {
  const NamedView* found = Find(key);
  if (found == nullptr) throw std::logic_error(fmt::format("no tensor is named `{}`", key));
  return *found;
}

std::span<const NamedView> Tensors::List(std::string_view key) const {
  const auto first = std::ranges::find(all, key, &NamedView::key);
  return {first, std::find_if(first, all.end(), [&](const NamedView& x) { return x.key != key; })};
}

Array Tensors::RoomFor(std::string_view key, DType dtype, const Dims& shape) const {
  const View& output = (*this)[key];
  const auto is_in_the_way = [&](const NamedView& view) {
    return !view.is_output && Overlaps(view, output) != Overlap::kNo;
  };
  if (!output.IsContiguous() || std::ranges::any_of(all, is_in_the_way)) return {dtype, shape};
  return Array::StandIn(output.Reshaped(shape), dtype);
}

void Tensors::Deliver(std::string_view key, Array result) {
  delivered.emplace_back(key, std::move(result));
}

}  // namespace foothill
