#include "engine/fusion/program.h"

#include <algorithm>

#include "core/prefetch.h"

namespace foothill {
namespace {

/// Larger blocks save calls, but let memory and the vector units take turns instead of overlapping.
constexpr int kBlockBytes = 2048;

constexpr int64_t kMaxStripCount = int64_t{1} << 56;

/// Elements are read ahead in multiples of this, which fill cache lines.
constexpr int64_t kFewestAsked = kCacheLine / sizeof(float);

void ReadAhead(const Kernel& kernel, const Strip& strip, int64_t first, int64_t count) {
  for (int i = 0; i < kernel.inputs; ++i) {
    const int64_t size = (strip.repeated >> i & 1U) != 0 ? 0 : kernel.sizes[i];
    for (int64_t at = 0; at < count * size; at += kCacheLine)
      Prefetch(strip.data[i], first * size + at);
  }
}

}  // namespace

Program::Register Program::NewRegister(const Place& place) {
  places_.push_back(place);
  return static_cast<Register>(places_.size() - 1);
}

Program::Register Program::AddInput(int size) {
  kernel_.sizes[kernel_.inputs] = size;
  return NewRegister({Place::kOperand, size, kernel_.inputs++});
}

Program::Register Program::AddConstant(const Scalar& value, DType dtype) {
  const int size = SizeOf(dtype);
  std::byte* const group = constants_.emplace_back().group;
  value.StoreAs(dtype, group);
  for (int i = 1; i < kGroup; ++i) std::memcpy(group + i * size, group, size);
  return NewRegister({Place::kConstant, size, static_cast<int>(constants_.size() - 1)});
}

Program::Register Program::AddStep(const Kernel& kernel, const Attributes& attributes,
                                   std::span<const Register> inputs, Primitive primitive) {
  Step step{&kernel, attributes, {}, static_cast<int>(inputs.size()), primitive};
  for (const Register input : inputs) step.registers.push_back(input);
  const Register result = NewRegister({Place::kBuffer, kernel.sizes[kernel.inputs]});
  step.registers.push_back(result);
  if (kernel.pair == nullptr || !AddToPair(step)) steps_.push_back(step);
  return result;
}

/// Lets an earlier step do this one's work too, if it is the other half of their kernels' pair.
bool Program::AddToPair(const Step& step) {
  const Kernel& kernel = *step.kernel;
  const auto other = halves_.find({kernel.pair, 1 - kernel.plane, step.read()[0]});
  if (other == halves_.end()) {
    halves_.try_emplace({kernel.pair, kernel.plane, step.read()[0]}, steps_.size());
    return false;
  }
  Step& both = steps_[halves_.extract(other).mapped()];
  both.kernel = kernel.pair;
  both.registers.push_back(step.registers.back());
  if (kernel.plane == 0) std::swap(both.registers[1], both.registers[2]);
  return true;
}

Program::Register Program::AddConversion(const Conversion& conversion, Register from) {
  for (const Kernel* step : conversion.steps()) {
    const auto [entry, is_new] = converted_.try_emplace({step, from});
    if (is_new) entry->second = AddStep(*step, kNoAttributes, {&from, 1});
    from = entry->second;
  }
  return from;
}

Program::Register Program::AddCopy(Register from, const Kernel& copy) {
  const int size = places_[from].size;
  const bool is_lane = size == sizeof(float) || size == sizeof(double);
  return AddStep(copy, kNoAttributes, {&from, 1}, is_lane ? Primitive::kCopy : Primitive::kNone);
}

void Program::AddSum(Register values) {
  const Register lanes = AddInput(0);
  steps_.push_back({nullptr, kNoAttributes, {values, lanes}, 2, Primitive::kSumInto});
}

void Program::AddOutput(Register from, const Kernel& copy) {
  // An input is read before any output is written, since the two may share memory.
  if (places_[from].kind == Place::kOperand) from = AddCopy(from, copy);
  outputs_.emplace_back(from, &copy);
}

/// Only the last step writes straight to an output. An earlier one could overwrite an input that
/// is still needed, or stream past the cache what a later step reads.
void Program::ConnectOutputs() {
  const bool ends_in_one = !steps_.empty() && steps_.back().written().size() == 1;
  const Register last = ends_in_one ? steps_.back().registers.back() : -1;
  const bool last_is_direct =
      std::ranges::count(outputs_, last, [](auto o) { return o.first; }) == 1;
  for (auto [from, copy] : outputs_) {
    if (from != last || !last_is_direct) from = AddCopy(from, *copy);
    places_[from].kind = Place::kOperand;
    places_[from].index = kernel_.operands();
    kernel_.sizes[kernel_.operands()] = places_[from].size;
    ++kernel_.outputs;
  }
}

/// Returns how many it took.
int Program::AssignBuffers() {
  std::vector<const Step*> last_reader(places_.size());
  for (const Step& step : steps_) {
    for (const Register used : step.registers) last_reader[used] = &step;
  }
  int count = 0;
  std::vector<int> free;
  for (Step& step : steps_) {
    for (const Register result : step.written()) {
      if (places_[result].kind != Place::kBuffer) continue;
      if (free.empty()) free.push_back(count++);
      places_[result].index = free.back();
      free.pop_back();
    }
    for (const Register used : step.registers) {
      if (places_[used].kind != Place::kBuffer || last_reader[used] != &step) continue;
      free.push_back(places_[used].index);
      last_reader[used] = nullptr;
    }
  }
  return count;
}

bool Program::Finish(bool generates) {
  if (generates) GatherPrimitives();
  ConnectOutputs();
  if (generates) JoinPrimitives();
  const int buffers = AssignBuffers();
  const int widest = std::ranges::max(places_, {}, &Place::size).size;
  const bool ends_in_sum = kernel_.outputs == 0;
  const int block_bytes = ends_in_sum ? Routine::kSumBlockBytes : kBlockBytes;
  block_ = std::min(block_bytes, kBufferBytes / std::max(buffers, 1)) / widest & -kGroup;
  buffer_bytes_ = block_ * widest;
  if (steps_.size() == 1) block_ = kMaxStripCount;
  const void* const self = this;
  std::memcpy(attributes_.slots[0], &self, sizeof self);
  if (block_ == 0 || steps_.back().kernel == nullptr) return false;
  if (IsOneKernel()) {
    kernel_.body = steps_[0].kernel->body;
    attributes_ = steps_[0].attributes;
  }
  return true;
}

/// Whether a single step takes the program's operands in their order. Short rows then skip Body.
bool Program::IsOneKernel() const {
  if (steps_.size() != 1 || steps_[0].registers.size() != kernel_.operands()) return false;
  for (int i = 0; const Register x : steps_[0].registers) {
    if (places_[x].kind != Place::kOperand || places_[x].index != i++) return false;
  }
  return true;
}

void Program::Body(const Strip& strip) {
  const auto& program = *static_cast<const Program*>(strip.attributes->Get<const void*>(0));
  alignas(kCacheLine) std::byte buffers[kBufferBytes];
  for (int64_t start = 0; start < strip.count; start += program.block_) {
    program.RunBlock(strip, start, std::min<int64_t>(program.block_, strip.count - start), buffers);
  }
}

void Program::RunBlock(const Strip& whole, int64_t start, int64_t count, std::byte* buffers) const {
  Strip strip;
  strip.count = count;
  // Each step asks for a part of the next block, so that memory works while the vector units do.
  const bool reads_ahead = whole.stream && steps_.size() > 1;
  const int64_t part = reads_ahead ? RoundUp(CeilDiv(count, std::ssize(steps_)), kFewestAsked) : 0;
  int64_t asked = 0;
  for (const Step& step : steps_) {
    if (reads_ahead && asked < count)
      ReadAhead(kernel_, whole, start + count + std::exchange(asked, asked + part), part);
    strip.repeated = 0;
    strip.stream = false;
    strip.attributes = &step.attributes;
    for (int i = 0; i < step.registers.size(); ++i) {
      const auto [kind, size, index] = places_[step.registers[i]];
      bool repeated = kind == Place::kConstant;
      if (kind == Place::kBuffer) {
        strip.data[i] = buffers + index * buffer_bytes_;
      } else if (repeated) {
        strip.data[i] = const_cast<std::byte*>(constants_[index].group);
      } else {
        repeated = (whole.repeated >> index & 1U) != 0;
        strip.data[i] = whole.data[index] + (repeated ? 0 : start * size);
      }
      strip.repeated |= uint32_t{repeated} << i;
      strip.stream |= whole.stream && kind == Place::kOperand && i >= step.inputs;
    }
    step.kernel->body(strip);
  }
}

}  // namespace foothill
