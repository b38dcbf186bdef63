// Computing in the Ascend 950's registers, with the formulas and casts of the tensors'
// instructions.
#include "model/register_math.h"

#include <bit>
#include <cstring>
#include <numeric>

#include "aicore/instructions/casts.h"
#include "aicore/instructions/operations.h"

namespace foothill::model {
namespace {

using namespace aicore;
using AscendC::MicroAPI::CastTrait;
using AscendC::MicroAPI::MaskMergeMode;
using AscendC::MicroAPI::SatMode;

/// Runs `body(size of a lane)`. Which types a device takes in each call is not known.
template <class Body>
void InRegisters(const char* name, Type type, Site site, const Body& body) {
  Execute(name, site, kVector, [&](Instruction& instruction) {
    CheckType(instruction, type, {kComputable, true});
    ++instruction.core.registers.computations;
    body(instruction, SizeOf(type));
  });
}

Register ZeroRegister() {
  Register zeros;
  std::ranges::fill(zeros.bytes, std::byte{0});
  return zeros;
}

void KeepMasked(const RegisterCall& call, const Register& result, int size) {
  const LaneMask all = LeadingLanes(size, kRegisterBytes);
  const auto covers = [](uint64_t own, uint64_t needed) { return (own & needed) == needed; };
  if (std::ranges::equal(call.mask.words, all.words, covers)) {
    call.dst = result;
    return;
  }
  for (int at = 0; at < kRegisterBytes; at += size) {
    if (call.mask.Has(at)) {
      std::memcpy(call.dst.bytes + at, result.bytes + at, size);
    } else if (call.merge != MaskMergeMode::MERGING) {
      std::memset(call.dst.bytes + at, 0, size);
    }
  }
}

Input LaneInput(const LaneSource& source, Type type) {
  return source.lanes != nullptr ? Input{source.lanes->bytes, type} : InputOf(source.scalar);
}

/// The unsigned type of `size` bytes.
Type BitsType(int size) {
  return static_cast<Type>(static_cast<int>(Type::kUInt8) + std::countr_zero<unsigned>(size));
}

/// CastElements makes integers saturate and floats overflow. `saturation` may ask for the opposite.
void CastWith(SatMode saturation, Type from, const std::byte* source, Type to, std::byte* result,
              int count, AscendC::RoundMode mode) {
  const bool wraps =
      saturation == SatMode::NO_SAT || (saturation == SatMode::UNKNOWN && kIntegers.contains(from));
  if (kIntegers.contains(to) && wraps) {
    if (kIntegers.contains(from)) return ConvertElements(from, source, to, result, count);
    int64_t whole[kRegisterBytes];
    CastElements(from, source, Type::kInt64, reinterpret_cast<std::byte*>(whole), count, mode);
    return ConvertElements(Type::kInt64, whole, to, result, count);
  }
  CastElements(from, source, to, result, count, mode);
  if (kIntegers.contains(to) || saturation != SatMode::SAT || to == from) return;
  const double most = to == Type::kHalf       ? double{std::numeric_limits<half>::max()}
                      : to == Type::kBFloat16 ? double{std::numeric_limits<bfloat16_t>::max()}
                                              : std::numeric_limits<float>::max();
  if (SizeOf(to) > SizeOf(from)) return;
  Apply(Formula::kMin, {Input{result, to}, InputOf(Immediate::Of(most))}, to, result, count);
  Apply(Formula::kMax, {Input{result, to}, InputOf(Immediate::Of(-most))}, to, result, count);
}

}  // namespace

void ComputeLanes(const RegisterCall& call, const Operation& operation, LaneSource a,
                  LaneSource b) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& instruction, int size) {
    const bool is_bitwise =
        operation.is(Formula::kAnd) || operation.is(Formula::kOr) || operation.is(Formula::kNot);
    const Type type = is_bitwise ? BitsType(size) : call.type;
    CheckType(instruction, type, {ExactTypes(operation), true});
    const std::array<Input, 3> inputs = {
        LaneInput(a, type), LaneInput(b, type),
        operation.reads_result() ? Input{call.dst.bytes, type} : Input()};
    Register result;
    std::visit(
        [&](auto formula) { Apply(formula, inputs, type, result.bytes, kRegisterBytes / size); },
        operation.formula);
    KeepMasked(call, result, size);
  });
}

void CountLanes(const RegisterCall& call, Immediate first) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& /*instruction*/, int size) {
    uint8_t indices[kRegisterBytes];
    std::iota(std::begin(indices), std::end(indices), 0);
    Apply(Formula::kAdd,
          {Input{reinterpret_cast<std::byte*>(indices), Type::kUInt8}, InputOf(first)}, call.type,
          call.dst.bytes, kRegisterBytes / size);
  });
}

void CastLanes(const RegisterCall& call, const Register& src, Type from, CastTrait trait) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& instruction, int size) {
    CheckType(instruction, from, {kComputable, true});
    const int from_size = SizeOf(from);
    const int wide = std::max(size, from_size);
    const int narrow = std::min(size, from_size);
    int part = std::max(static_cast<int>(trait.layoutMode), 0);
    if (part >= wide / narrow) {
      if (wide > narrow) {
        instruction.Warn(
            "out-of-range",
            fmt::format("a wide lane has {} narrow ones, but RegLayout asks for number {}",
                        wide / narrow, part),
            "use RegLayout::ZERO or RegLayout::ONE");
      }
      part = 0;
    }
    const int count = kRegisterBytes / wide;
    const int from_offset = from_size < wide ? part * narrow : 0;
    const int offset = size < wide ? part * narrow : 0;
    Register dense;
    for (int i = 0; i < count; ++i) {
      std::memcpy(dense.bytes + i * from_size, src.bytes + i * wide + from_offset, from_size);
    }
    Register cast;
    CastWith(trait.satMode, from, dense.bytes, call.type, cast.bytes, count, trait.roundMode);
    if (call.merge != MaskMergeMode::MERGING) call.dst = ZeroRegister();
    for (int i = 0; i < count; ++i) {
      if (!call.mask.Has(i * wide)) continue;
      std::memcpy(call.dst.bytes + i * wide + offset, cast.bytes + i * size, size);
    }
  });
}

void ReduceLanes(const RegisterCall& call, const Operation& operation, const Register& src,
                 int bytes) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& instruction, int size) {
    CheckType(instruction, call.type, {ExactTypes(operation), true});
    const std::byte* elements[kRegisterBytes];
    for (int at = 0; at < kRegisterBytes; at += size) {
      elements[at / size] = call.mask.Has(at) ? src.bytes + at : nullptr;
    }
    Register result = ZeroRegister();
    for (int group = 0; group < kRegisterBytes / bytes; ++group) {
      Fold(std::get<Formula>(operation.formula), call.type,
           std::span(elements).subspan(group * bytes / size, bytes / size),
           result.bytes + group * size);
    }
    call.dst = result;
  });
}

void ChooseLanes(const RegisterCall& call, const Register& a, const Register& b) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& /*instruction*/, int size) {
    for (int at = 0; at < kRegisterBytes; at += size) {
      std::memmove(call.dst.bytes + at, (call.mask.Has(at) ? a : b).bytes + at, size);
    }
  });
}

void GatherLanes(const RegisterCall& call, const Register& src, bool counts) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& instruction, int size) {
    Register result = ZeroRegister();
    int packed = 0;
    for (int at = 0; at < kRegisterBytes; at += size) {
      if (!call.mask.Has(at)) continue;
      std::memcpy(result.bytes + packed, src.bytes + at, size);
      packed += size;
    }
    call.dst = result;
    if (!counts) return;
    instruction.core.registers.packed_bytes += packed;
    instruction.core.registers.last_packed_bytes = packed;
  });
}

void WeaveLanes(const RegisterCall& call, Register& second, const Register& a, const Register& b,
                bool splits) {
  InRegisters(call.name, call.type, call.site, [&](Instruction& /*instruction*/, int size) {
    const Register sources[] = {a, b};
    Register results[2];
    const auto* from = reinterpret_cast<const std::byte*>(sources);
    auto* to = reinterpret_cast<std::byte*>(results);
    for (int woven = 0; woven < 2 * kRegisterBytes; woven += size) {
      const int apart = woven / size % 2 * kRegisterBytes + woven / size / 2 * size;
      std::memcpy(to + (splits ? apart : woven), from + (splits ? woven : apart), size);
    }
    call.dst = results[0];
    second = results[1];
  });
}

LaneMask CompareRegister(const char* name, Type type, const Register& a, LaneSource b,
                         AscendC::CMPMODE mode, const LaneMask& mask, Site site) {
  LaneMask bits;
  InRegisters(name, type, site, [&](Instruction& instruction, int size) {
    CheckType(instruction, type, {kOrdered, true});
    Register holds;
    Apply(static_cast<Formula>(static_cast<int>(Formula::kLess) + static_cast<int>(mode)),
          {Input{a.bytes, type}, LaneInput(b, type)}, type, holds.bytes, kRegisterBytes / size);
    bool truths[kRegisterBytes];
    ConvertElements(type, holds.bytes, Type::kBool, truths, kRegisterBytes / size);
    for (int at = 0; at < kRegisterBytes; at += size) {
      if (mask.Has(at) && truths[at / size]) bits.Set(at);
    }
  });
  return bits;
}

}  // namespace foothill::model
