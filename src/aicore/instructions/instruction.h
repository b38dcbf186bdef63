// The steps that all instructions share. One names its operands, which checks them; issues, which
// tells the listeners; and only then touches memory. So a faulty one changes nothing.
#pragma once

#include <fmt/core.h>

#include "aicore/machine/core.h"
#include "model/tensors.h"

namespace foothill::aicore {

using model::Global;
using model::Local;
using model::Type;

/// No single instruction does more, whatever its strides.
inline constexpr int64_t kMaxLanes = 1 << 24;

class Instruction {
 public:
  /// Thrown once the reason is reported.
  struct Refused {};

  /// Thrown by an instruction that is for the other kind of core.
  struct Skipped {};

  /// A GlobalTensor, found in its region. Offsets are from the tensor's first element.
  struct Place {
    std::byte* data;
    Range region;
    int64_t readable;  // Up to here. A read may end less than a block later.
    int64_t meant;     // The same for the size that the kernel declared.
  };

  Instruction(Core& on, const Origin& from) : core(on), origin(from) {
    core.touched.local.clear();
    core.touched.global.clear();
  }

  // Operands. Ranges are of bytes, from the tensor's first element.

  /// Refuses unless `tensor` is live and aligned, and its buffer has `bytes`. Gives its memory.
  std::byte* Open(const char* operand, const Local& tensor, Range bytes,
                  int alignment = kBlockBytes);

  /// Notes an access to a part of what Open has accepted.
  void Touch(const Local& tensor, Range bytes, bool writes);

  std::byte* Read(const char* operand, const Local& tensor, Range bytes,
                  int alignment = kBlockBytes);
  std::byte* Write(const char* operand, const Local& tensor, Range bytes,
                   int alignment = kBlockBytes);

  /// `rounded_read` allows the overrun that reading whole blocks brings.
  Place Open(const char* operand, const Global& tensor, Range bytes, bool rounded_read);

  /// With `data`, a write.
  void Touch(const Place& place, Range bytes, const std::byte* data = nullptr,
             Atomic atomic = Atomic::kNone);

  /// The memory of a live tensor. Refuses any but those `allowed`, and skips the instruction if
  /// this kind of core lacks it.
  MemoryKind RequireMemory(const char* operand, const Local& tensor,
                           std::initializer_list<MemoryKind> allowed);

  /// Both kinds of core run the whole kernel, and each passes over the other's instructions.
  [[noreturn]] void Skip();

  /// Refuses a value outside [least, most].
  void Require(const char* parameter, int64_t value, int64_t least, int64_t most);

  /// Refuses a value that a field of `bits` bits would wrap.
  void RequireField(const char* parameter, int64_t value, int bits);

  void Issue(Cost cost);

  // After Issue: where the results come from.
  void Derive(const Flow& flow);
  void Derive(const Shuffle& shuffle);
  void Derive(const Spread& spread);

  /// Fills `bytes` of `tensor` with garbage. `what` is as in "the bytes are ... by DataCopyPad".
  void Spoil(const Local& tensor, Range bytes, const char* what);

  /// A report with this call as its last party.
  Report Finding(Severity severity, const char* name, std::string title,
                 std::string help = {}) const;

  void Warn(const char* name, std::string title, std::string help = {});
  [[noreturn]] void Refuse(const char* name, std::string title, std::string help = {});
  [[noreturn]] void Refuse(Report report);

  /// Refuses, and ends the block.
  [[noreturn]] void Stop(Report report);

  /// For a routine: the bytes that it has to work in, which are what InitBuffer has left unless it
  /// is given `scratch`. Warns if they are fewer than `needed`.
  int64_t RoomToWork(const Local* scratch, int64_t needed);

  /// The buffer that `tensor` is from. Refuses one that is freed, or was never allocated.
  Buffer& LiveBuffer(const char* operand, const Local& tensor);

  Core& core;
  Origin origin;
  const char* hint = nullptr;    // See Issue::hint.
  const void* caller = nullptr;  // The kernel's code, where `origin` cannot give its line.

 private:
  void SkipUnlessOwn(Home home);
  Range RegionOf(const char* operand, const Global& tensor);
};

/// A parameter's name gets quotes, and a phrase such as "the tensor" none.
std::string Quoted(const char* operand);

/// The bytes of `count` elements, as a range of the tensor.
template <class Tensor>
Range Elements(const Tensor& tensor, int64_t count) {
  return {0, CeilDiv(model::BytesOf(count, 8 * tensor.bits), 8)};
}

/// A range of `tensor`'s bytes as bits of local memory.
inline Range BitsOf(const Local& tensor, Range bytes) { return (bytes + tensor.address).Bits(); }

/// If the kernel has written through its last reference to global memory, tells the listeners.
void SettleReference(Core& core);

/// The origin comes in registers: a copy of a struct that was just written would stall.
void ExecuteErased(const char* name, Site site, Pipe pipe, void (*run)(const void*, Instruction&),
                   const void* body);

/// Runs `body(instruction)` on the current core. It returns if the instruction is refused, and
/// jumps out of the kernel if the core stops, so the caller must hold nothing with a destructor.
template <class Body>
void Execute(const char* name, Site site, Pipe pipe, const Body& body) {
  const auto run = [](const void* erased, Instruction& instruction) {
    (*static_cast<const Body*>(erased))(instruction);
  };
  ExecuteErased(name, site, pipe, run, &body);
}

}  // namespace foothill::aicore
