// A stack that can be left, and taken up again later on the same thread.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>

namespace foothill::aicore {

class Fibre {
 public:
  /// Stands for the stack that the caller is on.
  Fibre();

  /// With a stack of its own. `entry` never returns. Throws std::bad_alloc.
  explicit Fibre(void (*entry)());

  Fibre(const Fibre&) = delete;
  Fibre& operator=(const Fibre&) = delete;
  ~Fibre();

  /// From this fibre, which is running. Returns when another switches back to it.
  void SwitchTo(Fibre& next);

  /// Whether `address` is in the stack that this fibre has of its own.
  bool Holds(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(bottom_) < size_;
  }

 private:
  static void Start();
  void Arrive();

  ucontext_t context_ = {};
  void (*entry_)() = nullptr;
  std::byte* mapping_ = nullptr;
  Fibre* previous_ = nullptr;

  const void* bottom_ = nullptr;
  size_t size_ = 0;

  // For the sanitizers.
  void* fake_stack_ = nullptr;
  void* race_context_ = nullptr;
};

}  // namespace foothill::aicore
