#define HWY_TARGET_INCLUDE "ops/complex/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/complex/declarations.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Join {
  template <class V>
  static HWY_INLINE ComplexVec<V> Apply(auto /*d*/, V re, V im) {
    return {re, im};
  }
};

template <class Bits>
constexpr Kernel kPair = kVectorKernel<Join, Complex<Bits>, Bits, Bits>;

constexpr KernelTable kPairs = {{DType::kFloat16, kPair<uint16_t>},
                                {DType::kFloat, kPair<uint32_t>},
                                {DType::kDouble, kPair<uint64_t>}};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kComplex, kPairs);

}  // namespace foothill::ops
#endif
