// Calling operators by name, through both public phases.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "foothill/foothill.h"
#include "support/tensor.h"

namespace foothill::testing {

struct Scalar {
  Value value;
  aclDataType dtype = ACL_FLOAT;
};

class Arg {
 public:
  Arg(const Tensor& tensor) : word_{tensor.handle()}, tensor_(tensor) {}
  Arg(const Scalar& scalar);
  Arg(aclTensor* descriptor) : word_{descriptor} {}
  Arg(std::integral auto integer) : word_{.integer = integer}, scalar_({{integer, ACL_INT64}}) {}
  Arg(std::floating_point auto real) : word_{.real = real}, scalar_({{real, ACL_DOUBLE}}) {}
  Arg(aclDataType dtype) : Arg(int{dtype}) {}

  static Arg Ints(const std::vector<int64_t>& values);
  static Arg Mask(const std::array<bool, 3>& flags);
  static Arg Scalars(const std::vector<double>& values);
  static Arg List(const std::vector<Tensor>& tensors);
  static Arg Text(const std::string& text);

  catalog::Word word() const { return word_; }
  const std::optional<Tensor>& tensor() const { return tensor_; }
  const std::optional<Scalar>& scalar() const { return scalar_; }
  std::string Describe() const;

 private:
  explicit Arg(std::shared_ptr<void> owned) : word_{owned.get()}, descriptor_(std::move(owned)) {}

  catalog::Word word_;
  std::optional<Tensor> tensor_;
  std::optional<Scalar> scalar_;  // A plain number too.
  std::shared_ptr<void> descriptor_;
};
using Args = std::vector<Arg>;

/// Throws if the entry point is not built.
const catalog::EntryPoint& Entry(const std::string& name);

std::vector<catalog::Word> Words(const Args& args);
std::string Describe(const std::string& name, const Args& args);

/// Whether FOOTHILL_ENGINE or a ScopedEngine has chosen the model.
bool OnAiCore();

/// Throws the library's message if the call fails, and throws if a checker reports anything.
foothillKernelStats Invoke(const std::string& name, const Args& args);

/// The instruction sets that this CPU has, whether or not they are the default.
std::vector<std::string> SimdTargets();

/// Sets the library's threads and instruction set while it lives.
class ScopedSettings {
 public:
  explicit ScopedSettings(int threads, const std::string& target = "");
  ~ScopedSettings();
  ScopedSettings(const ScopedSettings&) = delete;
  ScopedSettings& operator=(const ScopedSettings&) = delete;

 private:
  int threads_;
  const char* target_;
};

class ScopedEngine {
 public:
  explicit ScopedEngine(const char* engine) { foothillSetEngine(engine); }
  ~ScopedEngine() { foothillSetEngine(previous_); }
  ScopedEngine(const ScopedEngine&) = delete;
  ScopedEngine& operator=(const ScopedEngine&) = delete;

 private:
  const char* previous_ = foothillGetEngine();
};

}  // namespace foothill::testing
