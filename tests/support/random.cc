#include "support/random.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace foothill::testing {

Value Random::AnyValue(aclDataType dtype) {
  const TypeInfo& type = Info(dtype);
  if (type.is_complex()) return {AnyValue(type.part).re, AnyValue(type.part).re};
  const auto sign = Pick<double>({-1, 1});
  switch (Between(0, 5)) {
    case 0:
      return Converted(sign * Pick<double>({0, 1, 0.5, 2, kInf, kNan}), ACL_DOUBLE, dtype);
    case 1:
      return Converted(Uniform(-300, 300), ACL_DOUBLE, dtype);
    case 2:
      return ModerateValue(dtype);
    case 3: {
      // At or beside a tie of some narrower dtype, or the end of an integer's range.
      const int exponent = static_cast<int>(Pick<int64_t>({Between(-30, 65), 7, 8, 31, 32, 63}));
      const Exact tie = 1 + Exact(Scaled(Between(0, 3), {-8, -11, -24, -53}));
      const Exact nudge = Scaled(Between(-1, 1), {-23, -30, -52, -62});
      return Converted(ldexp(sign * (tie + nudge), exponent), ACL_DOUBLE, dtype);
    }
    default:
      const uint64_t bits = type.family == Family::kBool ? Bits() % 2 : Bits();
      return Decode(dtype, reinterpret_cast<const std::byte*>(&bits));
  }
}

Value Random::ModerateValue(aclDataType dtype) {
  const TypeInfo& type = Info(dtype);
  if (type.is_complex()) return {ModerateValue(type.part).re, ModerateValue(type.part).re};
  if (type.is_integral()) return Converted(Between(type.is_signed ? -9 : 0, 9), ACL_INT64, dtype);
  const double magnitude = Scaled(Uniform(1, 2), -6, 5);
  return Converted(OneIn(2) ? magnitude : -magnitude, ACL_DOUBLE, dtype);
}

Shape Random::AnyShape(int max_rank, int64_t count) {
  Shape shape(OneIn(3) ? Between(0, max_rank) : Between(1, 3), 1);
  const auto rank = static_cast<int64_t>(shape.size());
  if (rank == 0) return shape;
  for (int64_t& size : shape) {
    size = std::min(count, OneIn(2) ? Between(1, 4) : Between(1, 140));
    count /= size;
  }
  shape[Between(0, rank - 1)] *= count;
  if (OneIn(30)) shape[Between(0, rank - 1)] = 0;
  return shape;
}

Tensor Random::AnyView(aclDataType dtype, const Shape& shape, bool may_repeat, int solid_axis) {
  if (OneIn(3)) return {dtype, shape};
  const auto rank = static_cast<int>(shape.size());
  std::vector<int> order(rank);  // Innermost first.
  std::iota(order.rbegin(), order.rend(), 0);
  for (int i = 1; i < rank; ++i) {
    if (OneIn(2)) std::swap(order[i], order[Between(0, i)]);
  }
  Shape strides(rank);
  int64_t stride = OneIn(4) ? Between(2, 3) : 1;
  for (const int axis : order) {
    if (may_repeat && axis != solid_axis && OneIn(8)) continue;
    strides[axis] = OneIn(5) ? -stride : stride;
    stride = stride * shape[axis] + (OneIn(4) ? Between(1, 3) : 0);
  }
  const int64_t shift = OneIn(8) ? Between(1, 15) : Between(0, 3) * Info(dtype).size;
  return {dtype, shape, strides, static_cast<int>(shift)};
}

}  // namespace foothill::testing
