// Several kernels that act as one. It runs them in turn on each block of a strip, through buffers
// that stay in the first-level cache, and so the strided loop needs to know nothing of fusion.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "core/scalar.h"
#include "engine/conversion.h"
#include "engine/fusion/routine.h"

namespace foothill {

class Program {
 public:
  /// What a step reads or writes.
  using Register = int32_t;

  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// The kernel's next input. All come before the first output.
  Register AddInput(DType dtype) { return AddInput(SizeOf(dtype)); }

  Register AddConstant(const Scalar& value, DType dtype);
  Register AddStep(const Kernel& kernel, const Attributes& attributes,
                   std::span<const Register> inputs, Primitive primitive = Primitive::kNone);

  /// Converts a register only once, however often it is asked to.
  Register AddConversion(const Conversion& conversion, Register from);

  /// The kernel's next output. `copy` keeps every bit of it.
  void AddOutput(Register from, const Kernel& copy);

  /// In the place of all outputs, adds FLOAT or DOUBLE values to the lanes of a sum, which are the
  /// kernel's last input. The kernel must then get whole groups. It needs generated code.
  void AddSum(Register values);

  /// Ends the building. With `generates`, cheap steps in a row become one loop of machine code.
  /// False if too many results would be alive at once, or if a sum has got no code.
  bool Finish(bool generates);

  const Kernel& kernel() const { return kernel_; }
  const Attributes& attributes() const { return attributes_; }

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
    InlineVector<Register, kMaxLoopOperands> registers;  // Inputs, then outputs.
    int inputs;
    Primitive primitive = Primitive::kNone;

    std::span<const Register> read() const { return {registers.begin(), size_t(inputs)}; }
    std::span<const Register> written() const { return std::span(registers).subspan(inputs); }
  };

  struct Generated {
    std::shared_ptr<const Kernel> kernel;
    std::vector<uint64_t> constants;
  };

  class Joiner;

  struct Constant {
    alignas(kCacheLine) std::byte group[kMaxGroupBytes];
  };

  Register AddInput(int size);
  bool AddToPair(const Step& step);
  Register AddCopy(Register from, const Kernel& copy);
  Register NewRegister(const Place& place);
  void GatherPrimitives();
  void JoinPrimitives();
  void ConnectOutputs();
  int AssignBuffers();
  bool IsOneKernel() const;
  static void Body(const Strip& strip);
  void RunBlock(const Strip& whole, int64_t start, int64_t count, std::byte* buffers) const;

  std::vector<Place> places_;  // By register.
  std::vector<Step> steps_;
  std::vector<Constant> constants_;
  std::vector<Generated> generated_;
  std::map<std::pair<const Kernel*, Register>, Register> converted_;
  std::map<std::tuple<const Kernel*, int, Register>, size_t> halves_;  // By pair, plane and input.
  std::vector<std::pair<Register, const Kernel*>> outputs_;

  Kernel kernel_{Body, kGroup};
  Attributes attributes_{};  // How Body finds the program.
  int64_t block_ = 0;        // In elements.
  int64_t buffer_bytes_ = 0;
};

}  // namespace foothill
