// Dense arrays for an operator's own use, and copies between views.
#pragma once

#include <memory>

#include "core/scalar.h"
#include "core/view.h"
#include "runtime/memory.h"

namespace foothill {

/// A view that may own its memory. Making one can throw std::bad_alloc.
class Array : public View {
 public:
  Array() = default;

  /// Contiguous, and not initialised.
  Array(DType of, const Dims& sizes);

  /// The elements of `view` as `dtype`, contiguous and aligned. It is `view` itself if that will
  /// do.
  static Array Dense(const View& view, DType dtype);

  /// The same, always in memory of its own. The elements are converted to `via` on the way.
  static Array Copy(const View& view, DType via, DType dtype);
  static Array Copy(const View& view, DType dtype) { return Copy(view, dtype, dtype); }

  /// Aligned elements of `dtype`, at any strides. What `view` repeats is converted only once.
  static Array Typed(const View& view, DType dtype);

  /// Where to write what is meant for `view`, as contiguous and aligned elements of `dtype`.
  /// CopyView then delivers them.
  static Array StandIn(const View& view, DType dtype);

  /// Becomes another view of the same memory.
  void Show(const View& view) { View::operator=(view); }

 private:
  explicit Array(const View& borrowed) : View(borrowed) {}

  std::unique_ptr<std::byte[]> small_;  // It spares a small call the allocator's lock.
  std::unique_ptr<Scratch> large_;
};

/// Whether the two have the same element at every index.
bool IsSameView(const View& a, const View& b);

/// Copies `from`, broadcast and converted, into `to`, unless they are the same view.
void CopyView(const View& from, const View& to);

void Fill(const View& to, const Scalar& value);

}  // namespace foothill
