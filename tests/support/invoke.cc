#include "support/invoke.h"

#include <stdexcept>

namespace foothill::testing {

Arg::Arg(const Scalar& scalar) {
  std::byte element[16];
  Encode(scalar.value, scalar.dtype, element);
  scalar_ = {Decode(scalar.dtype, element), scalar.dtype};
  descriptor_.reset(aclCreateScalar(element, scalar.dtype), aclDestroyScalar);
  word_.descriptor = descriptor_.get();
}

Arg Arg::Ints(const std::vector<int64_t>& values) {
  return Arg(
      std::shared_ptr<void>(aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray));
}

Arg Arg::Mask(const std::array<bool, 3>& flags) {
  return Arg(
      std::shared_ptr<void>(aclCreateBoolArray(flags.data(), flags.size()), aclDestroyBoolArray));
}

Arg Arg::Scalars(const std::vector<double>& values) {
  std::vector<const aclScalar*> items;
  items.reserve(values.size());
  for (double value : values) items.push_back(aclCreateScalar(&value, ACL_DOUBLE));
  return Arg(
      std::shared_ptr<void>(aclCreateScalarList(items.data(), items.size()), aclDestroyScalarList));
}

Arg Arg::List(const std::vector<Tensor>& tensors) {
  std::vector<const aclTensor*> items;  // The list destroys them, so they are new ones.
  items.reserve(tensors.size());
  for (const Tensor& x : tensors) {
    items.push_back(aclCreateTensor(x.shape().data(), x.shape().size(), x.dtype(),
                                    x.strides().data(), 0, ACL_FORMAT_ND, nullptr, 0, x.at()));
  }
  return Arg(std::shared_ptr<void>(aclCreateTensorList(items.data(), items.size()),
                                   [tensors](aclTensorList* list) { aclDestroyTensorList(list); }));
}

Arg Arg::Text(const std::string& text) {
  const auto owner = std::make_shared<std::string>(text);
  return Arg(std::shared_ptr<void>(owner, owner->data()));
}

std::string Arg::Describe() const {
  if (tensor_) return tensor_->Describe();
  return scalar_ ? Info(scalar_->dtype).name + (" " + ToString(scalar_->value)) : "descriptor";
}

const catalog::EntryPoint& Entry(const std::string& name) {
  const catalog::EntryPoint* entry = catalog::Find(name);
  if (entry == nullptr) throw std::invalid_argument("aclnn" + name + " is not built");
  return *entry;
}

std::vector<catalog::Word> Words(const Args& args) {
  std::vector<catalog::Word> words;
  for (const Arg& arg : args) words.push_back(arg.word());
  return words;
}

std::string Describe(const std::string& name, const Args& args) {
  std::string text = name;
  for (const Arg& arg : args) text += "; " + arg.Describe();
  return text;
}

bool OnAiCore() { return std::string_view(foothillGetEngine()) == "aicore"; }

foothillKernelStats Invoke(const std::string& name, const Args& args) {
  const catalog::EntryPoint& entry = Entry(name);
  if (args.size() != entry.parameters.size()) throw std::invalid_argument(Describe(name, args));
  foothillKernelStats stats = {};
  foothillTakeKernelStats(&stats);
  if (entry.Call(Words(args).data()) != ACLNN_SUCCESS) {
    throw std::runtime_error(aclGetRecentErrMsg());
  }
  foothillTakeKernelStats(&stats);
  if (stats.warnings > 0) throw std::runtime_error("a checker warns of " + Describe(name, args));
  return stats;
}

std::vector<std::string> SimdTargets() {
  std::vector<std::string> targets;
  for (const std::string cap : {"baseline", "neon", "avx2", "avx512"}) {
    const ScopedSettings settings(1, cap);
    if (foothillGetSimdTarget() == cap) targets.push_back(cap);
  }
  return targets;
}

ScopedSettings::ScopedSettings(int threads, const std::string& target)
    : threads_(foothillGetNumThreads()), target_(foothillGetSimdTarget()) {
  if (foothillSetNumThreads(threads) != ACL_SUCCESS ||
      foothillSetSimdTarget(target.empty() ? target_ : target.c_str()) != ACL_SUCCESS) {
    throw std::runtime_error(aclGetRecentErrMsg());
  }
}

ScopedSettings::~ScopedSettings() {
  foothillSetNumThreads(threads_);
  foothillSetSimdTarget(target_);
}

}  // namespace foothill::testing
