#include "support/dtypes.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace foothill::testing {
namespace {

constexpr TypeInfo kTypes[] = {
    {ACL_BOOL, "BOOL", "b1", 1, Family::kBool, false, 0, ACL_BOOL},
    {ACL_INT8, "INT8", "i1", 1, Family::kInteger, true, 0, ACL_INT8},
    {ACL_INT16, "INT16", "i2", 2, Family::kInteger, true, 0, ACL_INT16},
    {ACL_INT32, "INT32", "i4", 4, Family::kInteger, true, 0, ACL_INT32},
    {ACL_INT64, "INT64", "i8", 8, Family::kInteger, true, 0, ACL_INT64},
    {ACL_UINT8, "UINT8", "u1", 1, Family::kInteger, false, 0, ACL_UINT8},
    {ACL_UINT16, "UINT16", "u2", 2, Family::kInteger, false, 0, ACL_UINT16},
    {ACL_UINT32, "UINT32", "u4", 4, Family::kInteger, false, 0, ACL_UINT32},
    {ACL_UINT64, "UINT64", "u8", 8, Family::kInteger, false, 0, ACL_UINT64},
    {ACL_FLOAT16, "FLOAT16", "f2", 2, Family::kFloat, true, 11, ACL_FLOAT16},
    {ACL_BF16, "BF16", "bf", 2, Family::kFloat, true, 8, ACL_BF16},
    {ACL_FLOAT, "FLOAT", "f4", 4, Family::kFloat, true, 24, ACL_FLOAT},
    {ACL_DOUBLE, "DOUBLE", "f8", 8, Family::kFloat, true, 53, ACL_DOUBLE},
    {ACL_COMPLEX32, "COMPLEX32", "c2", 4, Family::kComplex, true, 0, ACL_FLOAT16},
    {ACL_COMPLEX64, "COMPLEX64", "c4", 8, Family::kComplex, true, 0, ACL_FLOAT},
    {ACL_COMPLEX128, "COMPLEX128", "c8", 16, Family::kComplex, true, 0, ACL_DOUBLE},
};

// Rows and columns in the order above.
constexpr std::string_view kPromotions[] = {
    "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 bf f4 f8 c2 c4 c8",
    "i1 i1 i2 i4 i8 i2 i4 i8 f8 f2 bf f4 f8 c2 c4 c8",
    "i2 i2 i2 i4 i8 i2 i4 i8 f8 f2 bf f4 f8 c2 c4 c8",
    "i4 i4 i4 i4 i8 i4 i4 i8 f8 f2 bf f4 f8 c2 c4 c8",
    "i8 i8 i8 i8 i8 i8 i8 i8 f8 f2 bf f4 f8 c2 c4 c8",
    "u1 i2 i2 i4 i8 u1 u2 u4 u8 f2 bf f4 f8 c2 c4 c8",
    "u2 i4 i4 i4 i8 u2 u2 u4 u8 f2 bf f4 f8 c2 c4 c8",
    "u4 i8 i8 i8 i8 u4 u4 u4 u8 f2 bf f4 f8 c2 c4 c8",
    "u8 f8 f8 f8 f8 u8 u8 u8 u8 f2 bf f4 f8 c2 c4 c8",
    "f2 f2 f2 f2 f2 f2 f2 f2 f2 f2 f4 f4 f8 c2 c4 c8",
    "bf bf bf bf bf bf bf bf bf f4 bf f4 f8 c4 c4 c8",
    "f4 f4 f4 f4 f4 f4 f4 f4 f4 f4 f4 f4 f8 c4 c4 c8",
    "f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 c8 c8 c8",
    "c2 c2 c2 c2 c2 c2 c2 c2 c2 c2 c4 c4 c8 c2 c4 c8",
    "c4 c4 c4 c4 c4 c4 c4 c4 c4 c4 c4 c4 c8 c4 c4 c8",
    "c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8 c8",
};

uint64_t EncodeFloat(const Exact& x, const TypeInfo& type) {
  const int fraction_bits = type.digits - 1;
  const uint64_t sign = x.sign_bit() ? uint64_t{1} << (8 * type.size - 1) : 0;
  const uint64_t infinity = uint64_t(2 * type.max_exponent() + 1) << fraction_bits;
  if (x.is_nan()) return infinity | uint64_t{1} << (fraction_bits - 1);
  if (x == 0) return sign;
  if (!x.is_finite() || x.exponent() > type.max_exponent()) return sign | infinity;
  // Count units in the last place. A carry out of the significand lands in the exponent.
  const int exponent = std::max(x.exponent(), 1 - type.max_exponent());
  const uint64_t units = nearbyint(ldexp(abs(x), fraction_bits - exponent)).LowBits();
  return sign | ((uint64_t(exponent + type.max_exponent() - 1) << fraction_bits) + units);
}

uint64_t EncodeInteger(const Exact& x, const TypeInfo& type, bool wrap) {
  if (wrap) return x.LowBits();
  if (x.is_nan()) return 0;
  const Exact past_max = ldexp(Exact(1), 8 * type.size - (type.is_signed ? 1 : 0));
  return std::clamp(trunc(x), type.is_signed ? -past_max : Exact(0), past_max - 1).LowBits();
}

bool Identical(const Exact& a, const Exact& b) {
  return a.is_nan() ? b.is_nan() : a == b && a.sign_bit() == b.sign_bit();
}

}  // namespace

const TypeInfo& Info(aclDataType dtype) {
  for (const TypeInfo& type : kTypes) {
    if (type.dtype == dtype) return type;
  }
  throw std::invalid_argument("no such dtype");
}

DTypes DTypesOf(Family first, Family last) {
  DTypes dtypes;
  for (const TypeInfo& type : kTypes) {
    if (type.family >= first && type.family <= last) dtypes.push_back(type.dtype);
  }
  return dtypes;
}

aclDataType PromoteTypes(aclDataType a, aclDataType b) {
  const std::string_view code = kPromotions[&Info(a) - kTypes].substr(3 * (&Info(b) - kTypes), 2);
  return std::ranges::find(kTypes, code, &TypeInfo::code)->dtype;
}

double DecodeFloat(aclDataType dtype, uint64_t bits) {
  const TypeInfo& type = Info(dtype);
  const uint64_t one = uint64_t{1} << (type.digits - 1);
  const int all_ones = 2 * type.max_exponent() + 1;
  const int field = static_cast<int>(bits / one) & all_ones;
  const auto units = static_cast<double>(bits % one + (field > 0 ? one : 0));
  double magnitude = std::ldexp(units, std::max(field, 1) - type.max_exponent() - type.digits + 1);
  if (field == all_ones) magnitude = bits % one == 0 ? kInf : kNan;
  return (bits >> (8 * type.size - 1) & 1) != 0 ? -magnitude : magnitude;
}

Value Decode(aclDataType dtype, const std::byte* element) {
  const TypeInfo& type = Info(dtype);
  if (type.is_complex()) {
    return {Decode(type.part, element).re, Decode(type.part, element + type.size / 2).re};
  }
  uint64_t bits = 0;
  std::memcpy(&bits, element, type.size);
  if (type.family == Family::kFloat) return DecodeFloat(dtype, bits);
  if (type.family == Family::kBool) return bits != 0 ? 1 : 0;
  const int unused = 64 - 8 * type.size;
  return type.is_signed ? Value(static_cast<int64_t>(bits << unused) >> unused) : Value(bits);
}

void Encode(const Value& value, aclDataType dtype, std::byte* element, bool wrap) {
  const TypeInfo& type = Info(dtype);
  if (type.is_complex()) {
    Encode(value.re, type.part, element);
    return Encode(value.im, type.part, element + type.size / 2);
  }
  uint64_t bits = value.re == 0 && value.im == 0 ? 0 : 1;
  if (type.family == Family::kInteger) bits = EncodeInteger(value.re, type, wrap);
  if (type.family == Family::kFloat) bits = EncodeFloat(value.re, type);
  std::memcpy(element, &bits, type.size);
}

Value Converted(const Value& value, aclDataType from, aclDataType to) {
  std::byte element[16];
  Encode(value, to, element, Info(from).is_integral());
  return Decode(to, element);
}

bool Identical(const Value& a, const Value& b) {
  return Identical(a.re, b.re) && Identical(a.im, b.im);
}

std::string ToString(const Value& value) {
  char text[80];
  const double re = value.re.ToDouble();
  const double im = value.im.ToDouble();
  if (im == 0 && !std::signbit(im)) {
    std::snprintf(text, sizeof text, "%a", re);
  } else {
    std::snprintf(text, sizeof text, "%a%+ai", re, im);
  }
  return text;
}

}  // namespace foothill::testing
