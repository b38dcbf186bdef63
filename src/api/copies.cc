// Copies and fills of bytes.
#include <cstring>

#include "acl/acl_rt.h"
#include "aicore/checkers/partial_results.h"
#include "api/boundary.h"
#include "api/submit.h"

namespace foothill::api {
namespace {

Status CheckDestination(void* dst, size_t capacity, size_t bytes, OptionalStream stream) {
  FOOTHILL_TRY(CheckStream(stream.value_or(nullptr)));
  if (bytes > capacity) {
    return Fail(Fault::kMisuse, "`bytes` must be at most `capacity`, {}, but is {}", capacity,
                bytes);
  }
  return bytes == 0 ? Status() : CheckNotNull(dst, "dst");
}

/// Where a kind of copy says that its two ends are.
struct CopyEnds {
  std::optional<MemorySide> from;
  std::optional<MemorySide> to;
};

constexpr CopyEnds kEndsOfKind[] = {{MemorySide::kHost, MemorySide::kHost},
                                    {MemorySide::kHost, MemorySide::kDevice},
                                    {MemorySide::kDevice, MemorySide::kHost},
                                    {MemorySide::kDevice, MemorySide::kDevice},
                                    {std::nullopt, std::nullopt},
                                    {MemorySide::kHost, MemorySide::kDevice},
                                    {MemorySide::kDevice, MemorySide::kDevice},
                                    {MemorySide::kDevice, MemorySide::kDevice}};

class CopyWork final : public Work {
 public:
  CopyWork(void* dst, const void* src, size_t bytes, CopyEnds ends)
      : Work(Kind::kBytes), dst_(dst), src_(src), bytes_(bytes), ends_(ends) {}

  void ListAccesses(Accesses& accesses) const override {
    auto read =
        hostcheck::Access::OfBytes(hostcheck::Access::Kind::kBytes, "src", src_, bytes_, false);
    auto write = hostcheck::Access::OfBytes(read.kind, "dst", dst_, bytes_, true);
    read.claimed = ends_.from;
    write.claimed = ends_.to;
    accesses.push_back(read);
    accesses.push_back(write);
  }

  Status Run(const Listeners& /*listeners*/) override {
    std::memmove(dst_, src_, bytes_);
    if (ends_.to != MemorySide::kDevice) {
      aicore::CheckCopiedResult({static_cast<const std::byte*>(src_), bytes_});
    }
    return {};
  }

  std::unique_ptr<Work> Keep() override { return std::make_unique<CopyWork>(*this); }

 private:
  void* dst_;
  const void* src_;
  size_t bytes_;
  CopyEnds ends_;
};

class FillWork final : public Work {
 public:
  FillWork(void* dst, int value, size_t bytes)
      : Work(Kind::kBytes), dst_(dst), value_(value), bytes_(bytes) {}

  void ListAccesses(Accesses& accesses) const override {
    accesses.push_back(
        hostcheck::Access::OfBytes(hostcheck::Access::Kind::kBytes, "dst", dst_, bytes_, true));
  }

  Status Run(const Listeners& /*listeners*/) override {
    std::memset(dst_, value_, bytes_);
    return {};
  }

  std::unique_ptr<Work> Keep() override { return std::make_unique<FillWork>(*this); }

 private:
  void* dst_;
  int value_;
  size_t bytes_;
};

Status CopyBytes(const CallSite& site, void* dst, size_t capacity, const void* src, size_t bytes,
                 aclrtMemcpyKind kind, OptionalStream stream) {
  if (kind < 0 || kind >= std::ssize(kEndsOfKind)) {
    return InvalidParam("`kind` must be an aclrtMemcpyKind, from 0 to 7, but is {}",
                        static_cast<int>(kind));
  }
  FOOTHILL_TRY(CheckDestination(dst, capacity, bytes, stream));
  if (bytes == 0) return {};
  FOOTHILL_TRY(CheckNotNull(src, "src"));
  FOOTHILL_TRY(Submit(site, stream, CopyWork(dst, src, bytes, kEndsOfKind[kind])));
  if (kEndsOfKind[kind].to == MemorySide::kDevice) return {};
  return stream ? Status() : PeekFailure(nullptr);  // It is the only wait that many programs have.
}

Status FillBytes(const CallSite& site, void* dst, size_t capacity, int32_t value, size_t bytes,
                 OptionalStream stream) {
  FOOTHILL_TRY(CheckDestination(dst, capacity, bytes, stream));
  if (bytes == 0) return {};
  return Submit(site, stream, FillWork(dst, value, bytes));
}

}  // namespace
}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclError aclrtMemcpy(void* dst, size_t capacity, const void* src, size_t bytes,
                     aclrtMemcpyKind kind) {
  return SitedCall(__func__, CopyBytes, dst, capacity, src, bytes, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* dst, size_t capacity, const void* src, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return SitedCall(__func__, CopyBytes, dst, capacity, src, bytes, kind, stream);
}

aclError aclrtMemset(void* dst, size_t capacity, int32_t value, size_t bytes) {
  return SitedCall(__func__, FillBytes, dst, capacity, value, bytes, std::nullopt);
}

aclError aclrtMemsetAsync(void* dst, size_t capacity, int32_t value, size_t bytes,
                          aclrtStream stream) {
  return SitedCall(__func__, FillBytes, dst, capacity, value, bytes, stream);
}
