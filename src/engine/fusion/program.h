// Several kernels that act as one. It runs them in turn on each block of a strip, through buffers
// that stay in the first-level cache, and so the strided loop needs to know nothing of fusion.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/scalar.h"
#include "engine/conversion.h"

namespace foothill {

class Program {
 public:
  /// What a step reads or writes.
  using Register = int32_t;

  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// The kernel's next input. All come before the first output.
  Register AddInput(DType dtype);

  Register AddConstant(const Scalar& value, DType dtype);
  Register AddStep(const Kernel& kernel, const Attributes& attributes,
                   std::span<const Register> inputs);

  /// Converts a register only once, however often it is asked to.
  Register AddConversion(const Conversion& conversion, Register from);

  /// The kernel's next output. `copy` keeps every bit of it.
  void AddOutput(Register from, const Kernel& copy);

  /// Ends the building. False if too many results would be alive at once.
  bool Finish();

  const Kernel& kernel() const { return kernel_; }
  const Attributes& attributes() const { return self_; }

 private:
  static constexpr int kGroup = kCacheLine;  // A multiple of every kernel's.
  static constexpr int kBufferBytes = 32 << 10;

  struct Place {
    enum Kind : uint8_t { kOperand, kConstant, kBuffer } kind;
    int size;       // Of an element.
    int index = 0;  // Among those of its kind.
  };

  struct Step {
    const Kernel* kernel;
    Attributes attributes;
    InlineVector<Register, 4> registers;  // Inputs, then the output.
  };

  struct Constant {
    alignas(kCacheLine) std::byte group[kMaxGroupBytes];
  };

  Register NewRegister(const Place& place);
  void ConnectOutputs();
  int AssignBuffers();
  static void Body(const Strip& strip);
  void RunBlock(const Strip& whole, int64_t start, int64_t count, std::byte* buffers) const;

  std::vector<Place> places_;  // By register.
  std::vector<Step> steps_;
  std::vector<Constant> constants_;
  std::map<std::pair<const Kernel*, Register>, Register> converted_;
  std::vector<std::pair<Register, const Kernel*>> outputs_;

  Kernel kernel_{Body, kGroup};
  Attributes self_{};  // How Body finds the program.
  int block_ = 0;      // In elements.
  int buffer_bytes_ = 0;
};

}  // namespace foothill
