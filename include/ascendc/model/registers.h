// The Ascend 950's vector registers and masks, and moves between them and the Unified Buffer.
#pragma once

#include "scalars.h"

namespace foothill::model {

inline constexpr int kRegisterBytes = 256;

/// Kernels cast one register to another of any type, so it is plain bytes. A new one is garbage.
struct __attribute__((may_alias)) Register {
  Register() { __builtin_memset(bytes, 0xff, sizeof bytes); }

  std::byte bytes[kRegisterBytes];
};

/// A bit for each byte of a register. A lane obeys that of its first byte.
struct LaneMask {
  bool Has(int byte) const { return (words[byte / 64] >> byte % 64 & 1) != 0; }
  void Set(int byte) { words[byte / 64] |= uint64_t{1} << byte % 64; }

  uint64_t words[kRegisterBytes / 64] = {};
};

/// The first `count` lanes of `size` bytes.
FOOTHILL_MODEL_API LaneMask LeadingLanes(int size, int64_t count);

/// The same for as many of `count` as fit, which it subtracts until the __VEC_SCOPE__ ends.
FOOTHILL_MODEL_API LaneMask TakeLanes(int size, uint32_t& count, Site site);

/// How memory's elements go to lanes, or come from them.
struct Distribution {
  enum class Kind : uint8_t { kPlain, kOne, kSplit, kBlocks, kPacked };

  Kind kind = Kind::kPlain;
  int size = 0;   // Of an element in memory. 0 for the register's own.
  int ratio = 1;  // Of a packed lane's bytes to those.
};

/// `odd` is for Kind::kSplit.
FOOTHILL_MODEL_API void LoadRegister(Register& dst, Register* odd, const void* source,
                                     Distribution how, Site site);
FOOTHILL_MODEL_API void StoreRegister(void* target, const Register& src, Distribution how,
                                      const LaneMask& mask, Site site);
FOOTHILL_MODEL_API void LoadMask(LaneMask& dst, const void* source, Site site);
FOOTHILL_MODEL_API void StoreMask(void* target, const LaneMask& src, Site site);

/// What DataCopyUnAlign has stored since the last DataCopyUnAlignPost.
struct Appended {
  int64_t bytes = 0;
  bool ends_in_block = false;
  Site site = {"", 0, true};
};

/// Stores the first `bytes`, or with a negative number as many as GatherMask has just packed. Those
/// go after what is `appended` already.
FOOTHILL_MODEL_API void AppendRegister(void* target, const Register& src, int64_t bytes,
                                       Appended& appended, Site site);
FOOTHILL_MODEL_API void ReportUnposted(Site site);

FOOTHILL_MODEL_API void OrderRegisterStores(Site site);
FOOTHILL_MODEL_API void EnterVectorScope(Site site);

/// Its caller must be the function that has the scope, since it looks at the stack.
FOOTHILL_MODEL_API void LeaveVectorScope(Site site);

/// The bytes that GatherMask has packed since they were last cleared.
FOOTHILL_MODEL_API int64_t PackedBytes(bool clears, Site site);

class VectorScope {
 public:
  explicit VectorScope(FOOTHILL_SITE) : site_(site) { EnterVectorScope(site); }
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
  [[gnu::always_inline]] ~VectorScope() { LeaveVectorScope(site_); }

 private:
  Site site_;
};

}  // namespace foothill::model

namespace AscendC {

inline constexpr uint32_t VECTOR_REG_WIDTH = foothill::model::kRegisterBytes;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

enum class SpecialPurposeReg : uint8_t { AR };

template <SpecialPurposeReg>
int64_t GetSpr(FOOTHILL_SITE) {
  return foothill::model::PackedBytes(false, site);
}

template <SpecialPurposeReg>
void ClearSpr(FOOTHILL_SITE) {
  foothill::model::PackedBytes(true, site);
}

namespace MicroAPI {

using AscendC::ClearSpr;
using AscendC::GetSpr;
using AscendC::SpecialPurposeReg;

template <class T>
struct __attribute__((may_alias)) RegTensor {
  using ActualT = T;

  foothill::model::Register lanes;
};

struct MaskReg {
  foothill::model::LaneMask bits;
};

/// In bytes.
struct AddrReg {
  int64_t offset = 0;
  int64_t of_masks = 0;
};

struct UnalignReg {
  UnalignReg() = default;
  UnalignReg(const UnalignReg&) = delete;
  UnalignReg& operator=(const UnalignReg&) = delete;
  ~UnalignReg() {
    if (appended.ends_in_block) foothill::model::ReportUnposted(appended.site);
  }

  foothill::model::Appended appended;
};

enum class MaskPattern : uint8_t { ALL, VL1 };
enum class PostLiteral : uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MemType : uint8_t { VEC_STORE, VEC_LOAD };

enum class LoadDist : uint8_t {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
};

enum class StoreDist : uint8_t {
  DIST_NORM,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK4_B32,
};

}  // namespace MicroAPI

namespace Reg = MicroAPI;

}  // namespace AscendC

namespace foothill::model {

constexpr Distribution DistributionOf(AscendC::MicroAPI::LoadDist name) {
  using How = Distribution::Kind;
  constexpr Distribution kByName[] = {{},
                                      {How::kOne, 1},
                                      {How::kOne, 2},
                                      {How::kOne, 4},
                                      {How::kSplit, 2},
                                      {How::kSplit, 4},
                                      {How::kBlocks, 2},
                                      {How::kBlocks, 4},
                                      {How::kPacked, 1, 2},
                                      {How::kPacked, 2, 2}};
  return kByName[static_cast<int>(name)];
}

constexpr Distribution DistributionOf(AscendC::MicroAPI::StoreDist name, int own_size) {
  using How = Distribution::Kind;
  const Distribution by_name[] = {{How::kPlain, own_size}, {How::kOne, 2},
                                  {How::kOne, 4},          {How::kPacked, 1, 2},
                                  {How::kPacked, 2, 2},    {How::kPacked, 1, 4}};
  return by_name[static_cast<int>(name)];
}

template <class T>
T* Offset(T* pointer, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

}  // namespace foothill::model

namespace AscendC::MicroAPI {

template <class T, MaskPattern kPattern = MaskPattern::ALL>
MaskReg CreateMask() {
  return {foothill::model::LeadingLanes(sizeof(T), kPattern == MaskPattern::ALL ? GetVecLen() : 1)};
}

/// Takes its lanes from `count`.
template <class T>
MaskReg UpdateMask(uint32_t& count, FOOTHILL_SITE) {
  return {foothill::model::TakeLanes(sizeof(T), count, site)};
}

/// Kernels step from mask to mask by its 32 bytes, whatever T is.
template <class T>
AddrReg CreateAddrReg(int64_t index, int64_t step) {
  const int64_t offset = index * step * static_cast<int64_t>(sizeof(T));
  return {offset, step == ONE_BLK_SIZE ? index * step : offset};
}

template <MemType kFirst, MemType kThen>
void LocalMemBar(FOOTHILL_SITE) {
  if (kFirst == MemType::VEC_STORE && kThen == MemType::VEC_LOAD) {
    foothill::model::OrderRegisterStores(site);
  }
}

// The first template argument may name the type, which the operands say anyway.
#define FOOTHILL_LOADS(name)                                                                     \
  template <class = void, LoadDist kHow = LoadDist::DIST_NORM, class T, class U>                 \
  void name(RegTensor<T>& dst, const U* source, AddrReg at = {}, FOOTHILL_SITE) {                \
    using namespace foothill::model;                                                             \
    static_assert(DistributionOf(kHow).kind != Distribution::Kind::kSplit,                       \
                  "DIST_DINTLV loads two registers");                                            \
    LoadRegister(dst.lanes, nullptr, Offset(source, at.offset), DistributionOf(kHow), site);     \
  }                                                                                              \
  template <class, LoadDist kHow, class T, class U>                                              \
  void name(RegTensor<T>& even, RegTensor<T>& odd, const U* source, AddrReg at = {},             \
            FOOTHILL_SITE) {                                                                     \
    using namespace foothill::model;                                                             \
    static_assert(DistributionOf(kHow).kind == Distribution::Kind::kSplit,                       \
                  "only DIST_DINTLV loads two registers");                                       \
    LoadRegister(even.lanes, &odd.lanes, Offset(source, at.offset), DistributionOf(kHow), site); \
  }                                                                                              \
  template <class, PostLiteral kPost, LoadDist kHow = LoadDist::DIST_NORM, class T, class U>     \
  void name(RegTensor<T>& dst, U*& source, int64_t step, FOOTHILL_SITE) {                        \
    static_assert(kPost == PostLiteral::POST_MODE_UPDATE, "a step needs POST_MODE_UPDATE");      \
    name<T, kHow>(dst, source, {}, site);                                                        \
    source += step;                                                                              \
  }                                                                                              \
  template <class = void, class U>                                                               \
  void name(MaskReg& dst, const U* source, AddrReg at = {}, FOOTHILL_SITE) {                     \
    foothill::model::LoadMask(dst.bits, foothill::model::Offset(source, at.of_masks), site);     \
  }

#define FOOTHILL_STORES(name)                                                                     \
  template <class = void, StoreDist kHow = StoreDist::DIST_NORM, class T, class U>                \
  void name(U* target, const RegTensor<T>& src, const MaskReg& mask, FOOTHILL_SITE) {             \
    using namespace foothill::model;                                                              \
    StoreRegister(target, src.lanes, DistributionOf(kHow, sizeof(T)), mask.bits, site);           \
  }                                                                                               \
  template <class = void, StoreDist kHow = StoreDist::DIST_NORM, class T, class U>                \
  void name(U* target, const RegTensor<T>& src, AddrReg at, const MaskReg& mask, FOOTHILL_SITE) { \
    name<T, kHow>(foothill::model::Offset(target, at.offset), src, mask, site);                   \
  }                                                                                               \
  template <class, PostLiteral kPost, StoreDist kHow = StoreDist::DIST_NORM, class T, class U>    \
  void name(U*& target, const RegTensor<T>& src, int64_t step, const MaskReg& mask,               \
            FOOTHILL_SITE) {                                                                      \
    static_assert(kPost == PostLiteral::POST_MODE_UPDATE, "a step needs POST_MODE_UPDATE");       \
    name<T, kHow>(target, src, mask, site);                                                       \
    target += step;                                                                               \
  }                                                                                               \
  template <class = void, class U>                                                                \
  void name(U* target, const MaskReg& src, AddrReg at = {}, FOOTHILL_SITE) {                      \
    foothill::model::StoreMask(foothill::model::Offset(target, at.of_masks), src.bits, site);     \
  }

FOOTHILL_LOADS(DataCopy)
FOOTHILL_LOADS(LoadAlign)
FOOTHILL_STORES(DataCopy)
FOOTHILL_STORES(StoreAlign)
#undef FOOTHILL_LOADS
#undef FOOTHILL_STORES

/// Stores `count` elements at any address, and advances the pointer.
template <class = void, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T>
void DataCopyUnAlign(T*& target, const RegTensor<T>& src, UnalignReg& rest, uint32_t count,
                     FOOTHILL_SITE) {
  foothill::model::AppendRegister(target, src.lanes, count * sizeof(T), rest.appended, site);
  target += count;
}

/// Appends what GatherMask has just packed.
template <class = void, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T>
void DataCopyUnAlign(T* target, const RegTensor<T>& src, UnalignReg& rest, FOOTHILL_SITE) {
  foothill::model::AppendRegister(target, src.lanes, -1, rest.appended, site);
}

template <class = void, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T>
void DataCopyUnAlignPost(T* /*target*/, UnalignReg& rest) {
  rest.appended = {};
}

template <class = void, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T>
void DataCopyUnAlignPost(T*& target, UnalignReg& rest, int64_t step) {
  rest.appended = {};
  target += step;
}

}  // namespace AscendC::MicroAPI
