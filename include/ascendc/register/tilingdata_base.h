// Tiling structs. They are plain, so that a kernel can use the very definition of its host.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

/// The size is padded to 8 bytes. Saving writes nothing unless all of it fits.
#define FOOTHILL_TILING_METHODS                                                 \
  size_t GetDataSize() const { return (sizeof *this + 7) / 8 * 8; }             \
  void SaveToBuffer(void* foothill_buffer, size_t foothill_capacity) const {    \
    if (foothill_buffer == nullptr || foothill_capacity < sizeof *this) return; \
    std::memcpy(foothill_buffer, this, sizeof *this);                           \
  }

#define BEGIN_TILING_DATA_DEF(name) \
  struct name {                     \
    FOOTHILL_TILING_METHODS

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define TILING_DATA_FIELD_DEF(type, name)                         \
  type name{};                                                    \
  void set_##name(type foothill_value) { name = foothill_value; } \
  type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                          \
  type name[count]{};                                                                         \
  void set_##name(const type* foothill_values) { std::copy_n(foothill_values, count, name); } \
  type* get_##name() { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name{};

#define REGISTER_TILING_DATA_CLASS(op, name) \
  static_assert(std::is_trivially_copyable_v<name>, "tiling data must be a plain struct");
