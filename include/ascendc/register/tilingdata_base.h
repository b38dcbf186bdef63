// Tiling structs. They are plain, so that a kernel can use the very definition of its host.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef FOOTHILL_DESCRIBE
#include "../model/host_facts.h"

#define FOOTHILL_NOTE_STRUCT(name)                      \
  static constexpr const char* foothill_struct = #name; \
  static inline const bool foothill_noted = ::foothill::model::HostFacts::Get().AddStruct(#name);
#define FOOTHILL_NOTE_FIELD(type, name, count)     \
  static inline const bool foothill_noted_##name = \
      ::foothill::model::HostFacts::Get().AddField<type>(foothill_struct, #type, #name, count);
#define FOOTHILL_NOTE_OWNER(op, name)                             \
  [[maybe_unused]] static const bool foothill_tiling_of_##op =    \
      ::foothill::model::HostFacts::Get()                         \
          .struct_of_operator.emplace(#op, name::foothill_struct) \
          .second;
#else
#define FOOTHILL_NOTE_STRUCT(name)
#define FOOTHILL_NOTE_FIELD(type, name, count)
#define FOOTHILL_NOTE_OWNER(op, name)
#endif

/// The size is padded to 8 bytes. Saving writes nothing unless all of it fits, and does
/// not overwrite the buffer's owner if it is given that by mistake.
#define FOOTHILL_TILING_METHODS                                                               \
  size_t GetDataSize() const { return (sizeof *this + 7) / 8 * 8; }                           \
  void SaveToBuffer(void* foothill_buffer, size_t foothill_capacity) const {                  \
    if (foothill_buffer == nullptr || foothill_capacity < sizeof *this) return;               \
    std::memcpy(foothill_buffer, this, sizeof *this);                                         \
  }                                                                                           \
  template <class FoothillOwner, class = decltype(&FoothillOwner::SetDataSize)>               \
  [[deprecated("this saves nothing; pass GetRawTilingData()->GetData()")]] void SaveToBuffer( \
      FoothillOwner* /*owner*/, size_t /*capacity*/) const {}

#define BEGIN_TILING_DATA_DEF(name) \
  struct name {                     \
    FOOTHILL_NOTE_STRUCT(name)      \
    FOOTHILL_TILING_METHODS

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define TILING_DATA_FIELD_DEF(type, name)                         \
  FOOTHILL_NOTE_FIELD(type, name, 0)                              \
  type name{};                                                    \
  void set_##name(type foothill_value) { name = foothill_value; } \
  type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                          \
  FOOTHILL_NOTE_FIELD(type, name, count)                                                      \
  type name[count]{};                                                                         \
  void set_##name(const type* foothill_values) { std::copy_n(foothill_values, count, name); } \
  type* get_##name() { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
  FOOTHILL_NOTE_FIELD(type, name, 0)             \
  type name{};

#define REGISTER_TILING_DATA_CLASS(op, name) \
  FOOTHILL_NOTE_OWNER(op, name)              \
  static_assert(std::is_trivially_copyable_v<name>, "tiling data must be a plain struct");
