#include "engine/fusion/machine_code.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <unordered_map>

#include "runtime/fork_lock.h"

#if defined(__x86_64__)
#include <xbyak/xbyak.h>
#endif

namespace foothill {
namespace {

using Code = Routine::Code;

constexpr int kVectorBytes = 32;
constexpr int kValueRegisters = 13;  // Each of the other three holds a constant or an intermediate.
constexpr int kSumRegisters = Routine::kSumLanes * sizeof(double) / kVectorBytes;

/// Gives each result a slot, which stands for one register in each of the interleaved vectors.
struct Slots {
  explicit Slots(const Routine& routine) : of(routine.instructions().size(), -1) {
    const auto instructions = routine.instructions();
    std::vector<size_t> last_use(instructions.size());
    for (size_t i = 0; i < instructions.size(); ++i) {
      for (const Routine::Result x : instructions[i].operands) {
        if (x != Routine::kAbsent) last_use[x] = i;
      }
    }
    uint64_t taken = 0;
    for (size_t i = 0; i < instructions.size() && count <= kValueRegisters; ++i) {
      const auto& [code, detail, operands] = instructions[i];
      for (const Routine::Result x : operands) {
        if (x != Routine::kAbsent && of[x] >= 0 && last_use[x] == i) taken &= ~(1ULL << of[x]);
      }
      if (code == Code::kSumInto) reserved = kSumRegisters;
      if (code == Code::kConstant || code == Code::kStore || code == Code::kSumInto) continue;
      of[i] = std::countr_one(taken);
      taken |= 1ULL << of[i];
      count = std::max(count, of[i] + 1);
    }
  }

  /// How many vectors go through each instruction together, which hides its latency. 0 if not one
  /// fits.
  int Interleaved() const {
    const int most = std::min(6, (kValueRegisters - reserved) / count);
    return reserved > 0 ? static_cast<int>(std::bit_floor(1U * most)) : most;  // To divide a sum.
  }

  std::vector<int> of;  // -1 for a constant.
  int count = 1;
  int reserved = 0;  // The first registers hold a sum.
};

#if defined(__x86_64__)

namespace x86 {

using namespace Xbyak::util;
using Xbyak::Xmm;
using Xbyak::Ymm;

/// What the code keeps on the stack.
struct alignas(kVectorBytes) Locals {
  float terms[Routine::kSumLanes];
  int32_t advances[kMaxLoopOperands][2];
  void* stack;
};

struct Assembly {
  void Function() {
    const auto streams = routine.streams();
    const Xbyak::Reg64 saved[] = {rbx, rbp, r12, r13, r14, r15};
    code.endbr64();
    for (const Xbyak::Reg64& x : saved) code.push(x);
    code.mov(rax, rsp);
    code.sub(rsp, sizeof(Locals));
    code.and_(rsp, -static_cast<int>(alignof(Locals)));
    code.mov(ptr[rsp + offsetof(Locals, stack)], rax);
    for (int i = 0; i < std::ssize(streams); ++i) {
      code.mov(Pointer(i), ptr[rdi + offsetof(Strip, data) + sizeof(void*) * i]);
      code.xor_(eax, eax);
      code.mov(esi, streams[i].size * lanes);
      code.test(dword[rdi + offsetof(Strip, repeated)], 1U << i);
      code.cmovz(eax, esi);
      code.mov(Advance(i, false), eax);
      code.imul(eax, eax, wide_turn / lanes);
      code.mov(Advance(i, true), eax);
    }
    code.mov(rsi, ptr[rdi + offsetof(Strip, count)]);
    code.cmp(byte[rdi + offsetof(Strip, stream)], 0);
    code.mov(rdi, ptr[rdi + offsetof(Strip, attributes)]);
    code.mov(rdi, ptr[rdi]);

    Xbyak::Label cached;
    Xbyak::Label done;
    const auto writes_operand = [&](const Routine::Instruction& instruction) {
      return instruction.code == Code::kStore && streams[instruction.detail].is_operand;
    };
    if (std::ranges::any_of(routine.instructions(), writes_operand)) {
      code.je(cached, Xbyak::CodeGenerator::T_NEAR);
      Loop(true);
      code.jmp(done, Xbyak::CodeGenerator::T_NEAR);
    }
    code.L(cached);
    Loop(false);
    code.L(done);
    code.mov(rsp, ptr[rsp + offsetof(Locals, stack)]);
    for (const Xbyak::Reg64& x : std::views::reverse(saved)) code.pop(x);
    code.vzeroupper();
    code.ret();
  }

  static Xbyak::Reg64 Pointer(int stream) {
    const Xbyak::Reg64 all[kMaxLoopOperands] = {rcx, rdx, r8,  r9,  r10, r11,
                                                rbx, rbp, r12, r13, r14, r15};
    return all[stream];
  }

  /// How far a stream moves in one turn.
  static Xbyak::Address Advance(int stream, bool is_wide) {
    return dword[rsp + offsetof(Locals, advances) + sizeof(int32_t) * (2 * stream + is_wide)];
  }

  static Ymm Spare(int index) { return Ymm(kValueRegisters + index); }
  static Xmm Low(const Ymm& x) { return Xmm(x.getIdx()); }

  void Loop(bool bypasses) {
    const auto streams = routine.streams();
    const auto sum =
        static_cast<int>(std::ranges::find(streams, 0, &Routine::Stream::size) - streams.begin());
    const auto sum_lanes = [&](int i) { return ptr[Pointer(sum) + size_t{kVectorBytes} * i]; };
    for (int i = 0; i < slots.reserved; ++i) code.vmovups(Ymm(i), sum_lanes(i));
    Turns(true, bypasses);
    if (kCacheLine % wide_turn != 0) Turns(false, bypasses);
    for (int i = 0; i < slots.reserved; ++i) code.vmovups(sum_lanes(i), Ymm(i));
  }

  /// As many as the elements suffice for. A turn that is not wide takes one vector.
  void Turns(bool is_wide, bool bypasses) {
    const auto streams = routine.streams();
    const int elements = is_wide ? wide_turn : lanes;
    const int vectors = is_wide ? interleaved : 1;
    Xbyak::Label turn;
    Xbyak::Label test;
    code.jmp(test, Xbyak::CodeGenerator::T_NEAR);
    code.align(16);
    code.L(turn);
    for (int first = 0; first < elements; first += vectors * lanes) {
      for (int i = 0; i < std::ssize(routine.instructions()); ++i) {
        Write(i, first, vectors, bypasses);
      }
    }
    for (int i = 0; i < std::ssize(streams); ++i) {
      const bool reads_ahead = slots.reserved > 0 && streams[i].is_operand;
      for (int line = 0; reads_ahead && line < streams[i].size * elements; line += kCacheLine) {
        code.prefetcht0(ptr[Pointer(i) + read_ahead + line]);
      }
      code.mov(eax, Advance(i, is_wide));
      code.add(Pointer(i), rax);
    }
    code.L(test);
    code.sub(rsi, elements);
    code.jge(turn, Xbyak::CodeGenerator::T_NEAR);
    code.add(rsi, elements);
  }

  /// One instruction, on some vectors from element `first` of the turn.
  void Write(int index, int first, int vectors, bool bypasses) {
    const auto& instruction = routine.instructions()[index];
    if (instruction.code == Code::kConstant) return;
    for (int i = 0; i < 3; ++i) {
      const Routine::Result x = instruction.operands[i];
      if (x == Routine::kAbsent || slots.of[x] >= 0) continue;
      const auto from = ptr[rdi + sizeof(uint64_t) * routine.instructions()[x].detail];
      is_double ? code.vbroadcastsd(Spare(i), from) : code.vbroadcastss(Spare(i), from);
    }
    for (int vector = 0; vector < vectors; ++vector) {
      const auto in = [&](Routine::Result x, int spare) {
        if (x == Routine::kAbsent || slots.of[x] < 0) return Spare(spare);
        return Ymm(slots.reserved + slots.of[x] * interleaved + vector);
      };
      const auto& [a, b, c] = instruction.operands;
      const Ymm to = in(static_cast<Routine::Result>(index), 0);
      const int element = first + vector * lanes;
      if (instruction.code == Code::kLoad) {
        Load(to, instruction.detail, element);
      } else if (instruction.code == Code::kStore) {
        Store(in(a, 0), instruction.detail, element, bypasses);
      } else if (instruction.code == Code::kSumInto) {
        SumInto(in(a, 0), element);
      } else if (instruction.code == Code::kMulAdd) {
        MulAdd(to, in(a, 0), in(b, 1), in(c, 2));
      } else if (is_double) {
        OnDoubles(instruction, to, in(a, 0), in(b, 1), in(c, 2));
      } else {
        OnFloats(instruction, to, in(a, 0), in(b, 1), in(c, 2));
      }
    }
  }

  Xbyak::Address At(int stream, int element) const {
    return ptr[Pointer(stream) + size_t{routine.streams()[stream].size} * element];
  }

  void Load(const Ymm& to, int stream, int element) {
    const Xbyak::Address from = At(stream, element);
    if (routine.streams()[stream].size > 1) return code.vmovups(to, from);
    is_double ? code.vpmovzxbq(to, from) : code.vpmovzxbd(to, from);
    code.vpxor(Spare(1), Spare(1), Spare(1));
    is_double ? code.vpcmpgtq(to, to, Spare(1)) : code.vpcmpgtd(to, to, Spare(1));
  }

  void Store(const Ymm& value, int stream, int element, bool bypasses) {
    const auto [size, is_operand] = routine.streams()[stream];
    const Xbyak::Address to = At(stream, element);
    if (size > 1) {
      return bypasses && is_operand ? code.vmovntps(to, value) : code.vmovups(to, value);
    }
    const Xmm bits = Low(Spare(1));
    is_double ? code.vpsrlq(Spare(1), value, 63) : code.vpsrld(Spare(1), value, 31);
    code.vextracti128(Low(Spare(2)), Spare(1), 1);
    code.vpackusdw(bits, bits, Low(Spare(2)));
    if (is_double) code.vpackusdw(bits, bits, bits);
    code.vpackuswb(bits, bits, bits);
    is_double ? code.vmovd(to, bits) : code.vmovq(to, bits);
  }

  void SumInto(const Ymm& value, int element) {
    const Ymm low(element / 4);
    if (is_double) return code.vaddpd(low, low, value);
    const Ymm high(element / 4 + 1);
    // The upper half passes through memory, which spares the units that convert and add.
    const Xbyak::RegExp terms = rsp + offsetof(Locals, terms) + sizeof(float) * element;
    code.vmovaps(ptr[terms], value);
    code.vcvtps2pd(Spare(1), Low(value));
    code.vcvtps2pd(Spare(2), ptr[terms + kVectorBytes / 2]);
    code.vaddpd(low, low, Spare(1));
    code.vaddpd(high, high, Spare(2));
  }

  /// `factor` is a constant, so it is not `to`.
  void MulAdd(const Ymm& to, const Ymm& factor, const Ymm& x, const Ymm& term) {
    if (to == x) {
      return is_double ? code.vfmadd213pd(to, factor, term) : code.vfmadd213ps(to, factor, term);
    }
    if (to != term) code.vmovaps(to, term);
    is_double ? code.vfmadd231pd(to, factor, x) : code.vfmadd231ps(to, factor, x);
  }

  void OnFloats(const Routine::Instruction& instruction, const Ymm& to, const Ymm& a, const Ymm& b,
                const Ymm& c) {
    switch (instruction.code) {
      case Code::kAdd:
        return code.vaddps(to, a, b);
      case Code::kSub:
        return code.vsubps(to, a, b);
      case Code::kMul:
        return code.vmulps(to, a, b);
      case Code::kDiv:
        return code.vdivps(to, a, b);
      case Code::kSqrt:
        return code.vsqrtps(to, a);
      case Code::kMax:
        return code.vmaxps(to, a, b);
      case Code::kMin:
        return code.vminps(to, a, b);
      case Code::kCompare:
        return code.vcmpps(to, a, b, instruction.detail);
      case Code::kRound:
        return code.vroundps(to, a, instruction.detail | kQuietly);
      case Code::kAnd:
        return code.vandps(to, a, b);
      case Code::kOr:
        return code.vorps(to, a, b);
      case Code::kXor:
        return code.vxorps(to, a, b);
      default:
        return code.vblendvps(to, c, b, a);
    }
  }

  void OnDoubles(const Routine::Instruction& instruction, const Ymm& to, const Ymm& a, const Ymm& b,
                 const Ymm& c) {
    switch (instruction.code) {
      case Code::kAdd:
        return code.vaddpd(to, a, b);
      case Code::kSub:
        return code.vsubpd(to, a, b);
      case Code::kMul:
        return code.vmulpd(to, a, b);
      case Code::kDiv:
        return code.vdivpd(to, a, b);
      case Code::kSqrt:
        return code.vsqrtpd(to, a);
      case Code::kMax:
        return code.vmaxpd(to, a, b);
      case Code::kMin:
        return code.vminpd(to, a, b);
      case Code::kCompare:
        return code.vcmppd(to, a, b, instruction.detail);
      case Code::kRound:
        return code.vroundpd(to, a, instruction.detail | kQuietly);
      default:
        return OnFloats(instruction, to, a, b, c);  // The rest only move bits.
    }
  }

  static constexpr uint8_t kQuietly = 8;
  static constexpr int kReadAhead = 1024;  // In bytes. Further is slower.

  Xbyak::CodeGenerator& code;
  const Routine& routine;
  const Slots& slots;
  bool is_double = routine.lane_bytes() == sizeof(double);
  int lanes = kVectorBytes / routine.lane_bytes();
  int interleaved = slots.Interleaved();
  // A sum's own loads do not run far enough ahead. After other steps, it asks for their next block.
  size_t read_ahead = std::ranges::all_of(routine.streams(), &Routine::Stream::is_operand)
                          ? kReadAhead
                          : Routine::kSumBlockBytes;
  int wide_turn = slots.reserved > 0 ? Routine::kSumLanes : (interleaved* lanes);  // Elements.
};

}  // namespace x86

/// Its memory is never writable and executable at once.
struct Assembled {
  static constexpr size_t kFixedBytes = 2048;
  static constexpr size_t kBytesPerInstruction = 1024;

  explicit Assembled(const Routine& routine)
      : code(kFixedBytes + routine.instructions().size() * kBytesPerInstruction,
             Xbyak::DontSetProtectRWE) {
    x86::Assembly{code, routine, Slots(routine)}.Function();
    code.setProtectModeRE();
    kernel.body = code.getCode<decltype(kernel.body)>();
  }

  Xbyak::CodeGenerator code;
  Kernel kernel;
};

std::shared_ptr<const Kernel> Assemble(const Routine& routine) {
  try {
    const auto assembled = std::make_shared<Assembled>(routine);
    return {assembled, &assembled->kernel};
  } catch (const Xbyak::Error& error) {
    if (error != Xbyak::ERR_CANT_PROTECT && error != Xbyak::ERR_CANT_ALLOC) throw;
    return nullptr;
  }
}

#else

std::shared_ptr<const Kernel> Assemble(const Routine& /*routine*/) { return nullptr; }

#endif

constinit std::mutex generated_mutex;
[[maybe_unused]] const bool kGeneratedAcrossFork = HoldAcrossFork<generated_mutex>();

}  // namespace

bool FitsInRegisters(const Routine& routine) {
  return routine.streams().size() <= kMaxLoopOperands && Slots(routine).Interleaved() > 0;
}

std::shared_ptr<const Kernel> Generate(const Routine& routine) {
  constexpr size_t kMostKept = 1024;
  using Kept = std::unordered_map<std::string, std::shared_ptr<const Kernel>>;
  const std::lock_guard lock(generated_mutex);
  static auto* const kept = new Kept;
  std::string key = routine.Key();
  if (const auto found = kept->find(key); found != kept->end()) return found->second;
  if (kept->size() == kMostKept) kept->clear();
  return kept->emplace(std::move(key), Assemble(routine)).first->second;
}

}  // namespace foothill
