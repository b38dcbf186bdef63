// The tests' own account of each dtype. It shares nothing with the library's.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "acl/acl_base.h"
#include "support/exact.h"

namespace foothill::testing {

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

enum class Family { kBool, kInteger, kFloat, kComplex };

struct TypeInfo {
  aclDataType dtype;
  const char* name;
  const char* code;  // In the promotion table.
  int size;
  Family family;
  bool is_signed;
  int digits;        // Of a float's significand.
  aclDataType part;  // Of a complex type; otherwise the type itself.

  int max_exponent() const { return (1 << (8 * size - digits - 1)) - 1; }
  bool is_integral() const { return family <= Family::kInteger; }
  bool is_complex() const { return family == Family::kComplex; }
};

using DTypes = std::vector<aclDataType>;

const TypeInfo& Info(aclDataType dtype);
DTypes DTypesOf(Family first, Family last);
inline DTypes AllDTypes() { return DTypesOf(Family::kBool, Family::kComplex); }
inline DTypes RealDTypes() { return DTypesOf(Family::kBool, Family::kFloat); }

/// From PyTorch's table, and from NumPy's where PyTorch has no entry.
aclDataType PromoteTypes(aclDataType a, aclDataType b);

/// The number that the bits of a real floating dtype stand for.
double DecodeFloat(aclDataType dtype, uint64_t bits);

Value Decode(aclDataType dtype, const std::byte* element);

/// Rounds `value` to `dtype`. Out of an integer dtype's range it wraps if `wrap`, or else
/// saturates.
void Encode(const Value& value, aclDataType dtype, std::byte* element, bool wrap = false);

/// `value`, which has dtype `from`, converted to `to`.
Value Converted(const Value& value, aclDataType from, aclDataType to);

/// Equal, with the sign of zero; any NaN is any other.
bool Identical(const Value& a, const Value& b);

std::string ToString(const Value& value);

}  // namespace foothill::testing
