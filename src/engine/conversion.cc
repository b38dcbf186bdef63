#include "engine/conversion.h"

#include "engine/cast_kernels.h"

namespace foothill {
namespace {

/// The next stop on the way between two dtypes that have no kernel of their own.
DType Via(DType from, DType to) {
  if (IsComplex(from)) {
    return IsComplex(to) || to == DType::kBool ? DType::kComplex64 : RealOf(from);
  }
  return IsComplex(to) ? RealOf(to) : DType::kFloat;
}

}  // namespace

Conversion Conversion::Copying(SimdTarget target, DType dtype) {
  Conversion conversion;
  conversion.Append(target, dtype, dtype);
  return conversion;
}

void Conversion::Append(SimdTarget target, DType from, DType to) {
  const CastKernels& kernels = CastKernelsFor(target);
  if (const Kernel& direct = kernels.direct[IndexOf(from)][IndexOf(to)]; direct.body != nullptr) {
    return steps_.push_back(&direct);
  }
  const DType via = Via(from, to);
  const Kernel& to_odd = kernels.to_odd[IndexOf(from)];
  if (via == Widened(to) && to_odd.body != nullptr) {
    steps_.push_back(&to_odd);  // Or a half type would be rounded twice.
  } else {
    Append(target, from, via);
  }
  Append(target, via, to);
}

int Conversion::WidestSize() const {
  int widest = 0;
  for (const Kernel* step : steps_)
    widest = std::max<int>({widest, step->sizes[0], step->sizes[1]});
  return widest;
}

const Kernel& Conversion::TakeFirst() {
  const Kernel& first = *steps_[0];
  steps_.erase(0);
  return first;
}

void Conversion::Run(std::byte* from, std::byte* to, int64_t count, std::byte* const spare[2],
                     bool stream) const {
  for (int i = 0; i < steps_.size(); ++i) {
    const bool last = i + 1 == steps_.size();
    std::byte* next = last ? to : spare[(i + 1) % 2];
    Strip strip(0, last && stream, count, &kNoAttributes);
    strip.data[0] = from;
    strip.data[1] = next;
    RunKernel(*steps_[i], strip);
    from = next;
  }
}

std::byte* Conversion::RunToSpare(std::byte* from, int64_t count, std::byte* const spare[2]) const {
  if (empty()) return from;
  std::byte* to = spare[steps_.size() % 2];
  Run(from, to, count, spare, false);
  return to;
}

}  // namespace foothill
