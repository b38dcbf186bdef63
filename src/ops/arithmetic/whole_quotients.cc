#define HWY_TARGET_INCLUDE "ops/arithmetic/whole_quotients.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "ops/arithmetic/declarations.h"
#include "ops/division/tables-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

constexpr KernelTable kTruncatedQuotients = kDivisions<ops::WholePart::kTruncated>;
constexpr KernelTable kFlooredQuotients =
    kDivisions<ops::WholePart::kFloor, ops::WholePart::kTruncated>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kDivMod, kTruncatedQuotients);
FOOTHILL_REGISTER_ELEMENTWISE(kFloorDivide, kFlooredQuotients);

}  // namespace foothill::ops
#endif
