#pragma once

#include <cstdint>

namespace foothill {

/// Tells whether the thread's arithmetic overflowed, or lost bits by underflowing, during its life.
/// It reads the processor's sticky flags, so the loops that it watches pay nothing. A compiler may
/// raise them for a value that it then discards: a trip must change the time, never a result.
class RangeWatch {
 public:
  RangeWatch() : before_(Read() & kFlags) {
    if (before_ != 0) Write(Read() & ~kFlags);
  }
  ~RangeWatch() { Raise(before_); }
  RangeWatch(const RangeWatch&) = delete;
  RangeWatch& operator=(const RangeWatch&) = delete;

  bool tripped() const { return flags() != 0; }
  bool overflowed() const { return (flags() & kOverflow) != 0; }

  /// These two carry a trip to the watches of another thread.
  uint32_t flags() const { return Read() & kFlags; }
  static void Raise(uint32_t raised) {
    if (raised != 0) Write(Read() | raised);
  }

 private:
  // Not <cfenv>, which on x86 also sets the x87 unit's flags, and the caller may trap on those.
#if defined(__x86_64__)
  static constexpr uint32_t kOverflow = 0x8;
  static constexpr uint32_t kUnderflow = 0x10;
  static uint32_t Read() {
    uint32_t status = 0;
    asm volatile("stmxcsr %0" : "=m"(status) : : "memory");
    return status;
  }
  static void Write(uint32_t status) { asm volatile("ldmxcsr %0" : : "m"(status) : "memory"); }
#else
  static constexpr uint32_t kOverflow = 0x4;
  static constexpr uint32_t kUnderflow = 0x8;
  static uint32_t Read() {
    uint64_t status = 0;
    asm volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    return status;
  }
  static void Write(uint64_t status) { asm volatile("msr fpsr, %0" : : "r"(status) : "memory"); }
#endif
  static constexpr uint32_t kFlags = kOverflow | kUnderflow;

  uint32_t before_;
};

}  // namespace foothill
