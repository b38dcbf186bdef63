#include "api/data_types.h"

#include <algorithm>

#include "core/convert.h"

namespace foothill::api {
namespace {

/// In the order of DType.
constexpr aclDataType kSupported[kDTypeCount] = {
    ACL_BOOL,   ACL_INT8,      ACL_INT16,     ACL_INT32,     ACL_INT64, ACL_UINT8,
    ACL_UINT16, ACL_UINT32,    ACL_UINT64,    ACL_FLOAT16,   ACL_BF16,  ACL_FLOAT,
    ACL_DOUBLE, ACL_COMPLEX32, ACL_COMPLEX64, ACL_COMPLEX128};

struct OtherType {
  aclDataType dtype;
  const char* name;
  size_t size;
};

constexpr OtherType kOthers[] = {
    {ACL_DT_UNDEFINED, "DT_UNDEFINED", 0},
    {ACL_STRING, "STRING", 0},
    {ACL_INT4, "INT4", 1},
    {ACL_UINT1, "UINT1", 1},
    {ACL_HIFLOAT8, "HIFLOAT8", 1},
    {ACL_FLOAT8_E5M2, "FLOAT8_E5M2", 1},
    {ACL_FLOAT8_E4M3FN, "FLOAT8_E4M3FN", 1},
    {ACL_FLOAT8_E8M0, "FLOAT8_E8M0", 1},
    {ACL_FLOAT6_E3M2, "FLOAT6_E3M2", 1},
    {ACL_FLOAT6_E2M3, "FLOAT6_E2M3", 1},
    {ACL_FLOAT4_E2M1, "FLOAT4_E2M1", 1},
    {ACL_FLOAT4_E1M2, "FLOAT4_E1M2", 1},
};

OtherType DescribeOther(aclDataType dtype) {
  for (const OtherType& other : kOthers) {
    if (other.dtype == dtype) return other;
  }
  return {dtype, "no aclDataType", 0};
}

}  // namespace

aclDataType ToDataType(DType dtype) { return kSupported[IndexOf(dtype)]; }

std::optional<DType> ToDType(aclDataType dtype) {
  const auto* found = std::find(std::begin(kSupported), std::end(kSupported), dtype);
  if (found == std::end(kSupported)) return std::nullopt;
  return static_cast<DType>(found - kSupported);
}

Status UnsupportedDataType(const char* name, aclDataType dtype) {
  return InvalidParam(
      "`{}` must be of a bool, integer, floating or complex dtype of whole bytes, other than an "
      "8-bit float, but is {} ({})",
      name, DescribeOther(dtype).name, static_cast<int>(dtype));
}

}  // namespace foothill::api

size_t aclDataTypeSize(aclDataType dtype) {
  const auto supported = foothill::api::ToDType(dtype);
  return supported ? SizeOf(*supported) : foothill::api::DescribeOther(dtype).size;
}

aclFloat16 aclFloatToFloat16(float value) { return foothill::ToFloat16(value).bits; }

float aclFloat16ToFloat(aclFloat16 value) { return ToFloat(foothill::Float16{value}); }
