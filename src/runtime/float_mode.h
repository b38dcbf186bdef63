#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace foothill {

/// While it lives, the thread rounds to nearest, keeps subnormals and traps on nothing, whatever
/// the caller has chosen. Afterwards the caller's mode is back.
class DefaultFloatMode {
 public:
  DefaultFloatMode() : saved_(Read()) {
    if (Differs()) [[unlikely]] {
      Write((saved_ & ~kModeBits) | kDefault);
    }
  }
  ~DefaultFloatMode() {
    if (Differs()) [[unlikely]] {
      Write(saved_);
    }
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kModeBits = 0xffc0;  // All of MXCSR but the sticky flags.
  static constexpr uint64_t kDefault = 0x1f80;
  static uint64_t Read() { return _mm_getcsr(); }
  static void Write(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kModeBits = ~uint64_t{0};
  static constexpr uint64_t kDefault = 0;
  static uint64_t Read() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
#error "Foothill supports x86-64 and AArch64"
#endif

  bool Differs() const { return (saved_ & kModeBits) != kDefault; }

  uint64_t saved_;
};

}  // namespace foothill
