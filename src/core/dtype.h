#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace foothill {

enum class DType : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat,
  kDouble,
  kComplex32,
  kComplex64,
  kComplex128,
};
inline constexpr int kDTypeCount = 16;

/// In promotion order: a higher kind always wins.
enum class Kind : uint8_t { kBool, kInteger, kFloat, kComplex };

struct DTypeTraits {
  const char* name;  // As aclDataType spells it, without the prefix.
  int size;
  Kind kind;
};

inline constexpr DTypeTraits kDTypeTraits[kDTypeCount] = {
    {"BOOL", 1, Kind::kBool},         {"INT8", 1, Kind::kInteger},
    {"INT16", 2, Kind::kInteger},     {"INT32", 4, Kind::kInteger},
    {"INT64", 8, Kind::kInteger},     {"UINT8", 1, Kind::kInteger},
    {"UINT16", 2, Kind::kInteger},    {"UINT32", 4, Kind::kInteger},
    {"UINT64", 8, Kind::kInteger},    {"FLOAT16", 2, Kind::kFloat},
    {"BF16", 2, Kind::kFloat},        {"FLOAT", 4, Kind::kFloat},
    {"DOUBLE", 8, Kind::kFloat},      {"COMPLEX32", 4, Kind::kComplex},
    {"COMPLEX64", 8, Kind::kComplex}, {"COMPLEX128", 16, Kind::kComplex},
};

constexpr int IndexOf(DType dtype) { return static_cast<int>(dtype); }
constexpr const char* NameOf(DType dtype) { return kDTypeTraits[IndexOf(dtype)].name; }
constexpr int SizeOf(DType dtype) { return kDTypeTraits[IndexOf(dtype)].size; }
constexpr Kind KindOf(DType dtype) { return kDTypeTraits[IndexOf(dtype)].kind; }

constexpr bool IsIntegral(DType dtype) { return KindOf(dtype) <= Kind::kInteger; }
constexpr bool IsComplex(DType dtype) { return KindOf(dtype) == Kind::kComplex; }
constexpr bool IsSigned(DType dtype) { return dtype >= DType::kInt8 && dtype <= DType::kInt64; }
constexpr bool IsUnsigned(DType dtype) { return dtype >= DType::kUInt8 && dtype <= DType::kUInt64; }
constexpr bool IsHalf(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }

/// The dtype of a complex value's parts; other dtypes are their own.
constexpr DType RealOf(DType dtype) {
  if (dtype == DType::kComplex32) return DType::kFloat16;
  if (dtype == DType::kComplex64) return DType::kFloat;
  if (dtype == DType::kComplex128) return DType::kDouble;
  return dtype;
}

/// The complex dtype that holds a floating dtype; COMPLEX64 for integers.
constexpr DType ComplexOf(DType dtype) {
  if (RealOf(dtype) == DType::kFloat16) return DType::kComplex32;
  if (RealOf(dtype) == DType::kDouble) return DType::kComplex128;
  return DType::kComplex64;
}

/// The dtype that arithmetic on `dtype` is done in: half types widen, then round once.
constexpr DType Widened(DType dtype) {
  if (IsHalf(dtype)) return DType::kFloat;
  return dtype == DType::kComplex32 ? DType::kComplex64 : dtype;
}

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (const DType dtype : dtypes) insert(dtype);
  }

  constexpr void insert(DType dtype) { bits_ |= 1U << IndexOf(dtype); }
  constexpr bool contains(DType dtype) const { return (bits_ >> IndexOf(dtype) & 1U) != 0; }

  template <class Visitor>
  void ForEach(Visitor visit) const {
    for (int i = 0; i < kDTypeCount; ++i) {
      if (const auto dtype = static_cast<DType>(i); contains(dtype)) visit(dtype);
    }
  }

 private:
  uint32_t bits_ = 0;
};

/// "FLOAT16, FLOAT or DOUBLE".
std::string ToString(DTypeSet dtypes);

}  // namespace foothill
