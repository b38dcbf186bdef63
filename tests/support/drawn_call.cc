#include "support/drawn_call.h"

#include <cstring>

#include "support/expect.h"
#include "support/sample_calls.h"

namespace foothill::testing {
namespace {

using catalog::Role;

constexpr int64_t kMostOutputElements = 1 << 20;

bool IsWritten(const catalog::Parameter& parameter) {
  return parameter.is_output() || parameter.role == Role::kOutputs ||
         parameter.role == Role::kOutputList;
}

int64_t DrawInteger(Random& random) {
  if (!random.OneIn(10)) return random.Pick<int64_t>({-1, 0, 0, 0, 1, 1, 1, 2, 2, 3});
  return random.Pick<int64_t>({INT64_MIN, INT64_MIN + 1, INT32_MIN, -9, 9, 1000, INT32_MAX,
                               int64_t{1} << 32, int64_t{1} << 62, INT64_MAX});
}

double DrawReal(Random& random) {
  if (!random.OneIn(10)) return random.Pick<double>({0, 0.5, 1, 2});
  return random.Pick<double>({kNan, kInf, -kInf, -1, 1e300, -1e300, 1e-320});
}

/// With whole values from 0 to `most`.
Tensor Filled(Random& random, const Tensor& tensor, int64_t most) {
  const Tensor values = Tensor::Of(tensor.dtype(), {4}, {0, 1, 2, 3});
  for (const int64_t offset : tensor.Offsets(tensor.shape())) {
    std::memcpy(tensor.at(offset), values.at(random.Between(0, most)), tensor.element_size());
  }
  return tensor;
}

Tensor FilledWithAny(Random& random, const Tensor& tensor) {
  const bool is_moderate = random.OneIn(2);
  for (const int64_t offset : tensor.Offsets(tensor.shape())) {
    const aclDataType dtype = tensor.dtype();
    Encode(is_moderate ? random.ModerateValue(dtype) : random.AnyValue(dtype), dtype,
           tensor.at(offset));
  }
  return tensor;
}

Tensor PackedCopy(const Tensor& tensor) {
  Tensor copy(tensor.dtype(), tensor.shape());
  for (int64_t i = 0; const int64_t offset : tensor.Offsets(tensor.shape())) {
    std::memcpy(copy.at(i++), tensor.at(offset), tensor.element_size());
  }
  return copy;
}

}  // namespace

std::vector<const catalog::EntryPoint*> AllEntryPoints() {
  std::vector<const catalog::EntryPoint*> all;
  for (const auto& entry : catalog::EntryPoints()) all.push_back(&entry);
  for (const auto& entry : catalog::ArrayEntryPoints()) all.push_back(&entry);
  return all;
}

Random RandomFor(const catalog::EntryPoint& entry) {
  const char* given = std::getenv("FOOTHILL_TEST_SEED");
  uint64_t seed = given != nullptr ? std::strtoull(given, nullptr, 10) : 0;
  for (const char letter : std::string_view(entry.name)) seed = seed * 131 + letter;
  return Random(seed);
}

int Trials(int usual) {
  const char* given = std::getenv("FOOTHILL_TEST_TRIALS");
  return given != nullptr ? static_cast<int>(std::strtol(given, nullptr, 10)) : usual;
}

Arg DrawPlain(Random& random, const catalog::Parameter& parameter, int rank) {
  switch (parameter.role) {
    case Role::kScalar:
    case Role::kScalarInput:
      if (random.OneIn(2)) return Scalar{DrawInteger(random), ACL_INT64};
      if (random.OneIn(2)) return Scalar{DrawReal(random), ACL_DOUBLE};
      return Scalar{1, random.Pick(AllDTypes())};
    case Role::kInts: {
      Shape items(random.Pick<int>({0, 1, 1, 2, rank, rank, 9}));
      const bool counts_up = random.OneIn(3);
      for (int64_t i = 0; int64_t & item : items) item = counts_up ? i++ : DrawInteger(random);
      return Arg::Ints(items);
    }
    case Role::kMask:
      return Arg::Mask({random.OneIn(2), random.OneIn(2), random.OneIn(2)});
    case Role::kScalars:
      return Arg::Scalars(std::vector(random.Between(0, 3), DrawReal(random)));
    case Role::kText: {
      std::string text =
          random.Pick<std::string>({"...,...", "...i,...i", "ij,kj->ki", "i,j", "..."});
      while (random.OneIn(3)) {
        const int64_t place = random.Between(0, std::ssize(text));
        text.insert(place, random.Pick<std::string>({"i", "Z", ",", ".", "->", " ", "\xff", "{}"}));
      }
      return Arg::Text(text);
    }
    case Role::kDataType:
      if (random.OneIn(8)) return random.Pick<int>({-2, 5, 13, 29, 36, 63, INT32_MAX});
      return random.OneIn(2) ? ACL_DT_UNDEFINED : random.Pick(AllDTypes());
    case Role::kFloat:
      return static_cast<double>(random.Pick<float>({0, 1, 2, -1, HUGE_VALF, NAN}));
    case Role::kDouble:
      return DrawReal(random);
    case Role::kBool:
      return random.Between(0, 1);
    default:
      return DrawInteger(random);
  }
}

aclnnStatus TryPlan(const catalog::EntryPoint& entry, const std::vector<catalog::Word>& words) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = entry.plan(words.data(), &size, &executor);
  if (status == ACLNN_SUCCESS) aclDestroyAclOpExecutor(executor);
  return status;
}

DrawnCall::DrawnCall(Random& random, const catalog::EntryPoint& entry, int64_t count, Values values)
    : entry_(&entry) {
  Shape usual = random.AnyShape(4, count);
  if (count < 100 && random.OneIn(2)) {
    const int64_t side = random.Between(1, 3);
    usual.assign(random.Between(1, 2), side);
  }
  const aclDataType common = random.OneIn(2) ? ACL_FLOAT : random.Pick(AllDTypes());
  const int64_t items = random.Between(1, 2);
  const std::vector<std::optional<SampleArgument>> samples = SamplesOf(entry);
  const bool follows_samples =
      std::ranges::any_of(samples, &std::optional<SampleArgument>::has_value) && random.OneIn(2);
  for (const catalog::Parameter& parameter : entry.parameters) {
    const SampleArgument* sample = follows_samples && samples[slots_.size()] && !random.OneIn(20)
                                       ? &*samples[slots_.size()]
                                       : nullptr;
    const SampleTensor* tensor = std::get_if<SampleTensor>(sample);
    Slot& slot = slots_.emplace_back();
    if (const Arg* plain = std::get_if<Arg>(sample)) {
      slot.plain = *plain;
      continue;
    }
    if (!parameter.is_tensor() && !parameter.is_list()) {
      slot.plain = DrawPlain(random, parameter, static_cast<int>(usual.size()));
      continue;
    }
    const bool is_index =
        parameter.role == Role::kIndex || parameter.name == std::string("indices");
    for (int64_t i = 0; i < (parameter.is_list() && tensor == nullptr ? items : 1); ++i) {
      aclDataType dtype = is_index ? ACL_INT64 : common;
      if (parameter.role == Role::kCondition) dtype = ACL_BOOL;
      if (IsWritten(parameter) && random.OneIn(4)) dtype = ACL_COMPLEX64;
      if (random.OneIn(10)) dtype = random.Pick(AllDTypes());
      if (tensor != nullptr && tensor->dtype != ACL_DT_UNDEFINED) dtype = tensor->dtype;
      const Shape shape =
          tensor != nullptr ? tensor->shape : (random.OneIn(8) ? random.AnyShape(2, 3) : usual);
      const Tensor view = random.AnyView(dtype, shape, !IsWritten(parameter));
      slot.tensors.push_back(values == Values::kAny && !is_index
                                 ? FilledWithAny(random, view)
                                 : Filled(random, view, is_index ? 1 : 3));
    }
  }
  MakeWords();
  FitOutputs(random);
}

/// An array operator says what its results are like.
void DrawnCall::FitOutputs(Random& random) {
  std::vector<catalog::Word> words = words_;
  std::vector<std::shared_ptr<aclTensor>> open(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (entry_->parameters[i].role != Role::kOutput) continue;
    open[i].reset(foothillCreateOpenTensor(), aclDestroyTensor);
    words[i].descriptor = open[i].get();
  }
  if (TryPlan(*entry_, words) != ACLNN_SUCCESS) return;
  for (size_t i = 0; i < words.size(); ++i) {
    aclDataType dtype = ACL_DT_UNDEFINED;
    if (open[i] == nullptr || aclGetDataType(open[i].get(), &dtype) != ACLNN_SUCCESS) continue;
    const Shape shape = ShapeOf(open[i].get());
    double elements = 1;
    for (const int64_t size : shape) elements *= std::max(static_cast<double>(size), 1.0);
    if (elements > kMostOutputElements) continue;
    slots_[i].tensors = {Filled(random, random.AnyView(dtype, shape, false), 3)};
  }
  MakeWords();
}

void DrawnCall::MakeWords() {
  args_.clear();
  for (size_t i = 0; const Slot& slot : slots_) {
    const bool is_list = entry_->parameters[i++].is_list();
    args_.push_back(slot.plain ? *slot.plain
                    : is_list  ? Arg::List(slot.tensors)
                               : Arg(slot.tensors[0]));
  }
  words_ = Words(args_);
}

DrawnCall DrawnCall::Packed() const {
  DrawnCall packed = *this;
  for (Slot& slot : packed.slots_) {
    for (Tensor& tensor : slot.tensors) tensor = PackedCopy(tensor);
  }
  packed.MakeWords();
  return packed;
}

std::string DrawnCall::Results() const {
  std::string bytes;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (!IsWritten(entry_->parameters[i])) continue;
    for (const Tensor& tensor : slots_[i].tensors) {
      const Shape shape = ShapeOf(tensor.handle());  // It may have shrunk.
      const bool contiguous = tensor.strides() == RowMajor(tensor.shape());
      const Tensor result =
          PackedCopy(tensor.View(shape, contiguous ? RowMajor(shape) : tensor.strides()));
      const TypeInfo& part = Info(Info(tensor.dtype()).part);
      for (const std::byte* at = result.at(); at < result.at(Count(shape)); at += part.size) {
        uint64_t bits = 0;
        std::memcpy(&bits, at, part.size);
        if (!part.is_integral() && std::isnan(DecodeFloat(part.dtype, bits))) bits = ~uint64_t{0};
        bytes.append(reinterpret_cast<const char*>(&bits), part.size);
      }
    }
  }
  return bytes;
}

bool DrawnCall::GuardsIntact() const {
  return std::ranges::all_of(slots_, [](const Slot& slot) {
    return std::ranges::all_of(slot.tensors, &Tensor::GuardsIntact);
  });
}

bool DrawnCall::HasComplexValues() const {
  return std::ranges::any_of(args_, [](const Arg& arg) {
    return (arg.tensor() && Info(arg.tensor()->dtype()).is_complex()) ||
           (arg.scalar() && Info(arg.scalar()->dtype).is_complex());
  });
}

std::string DrawnCall::Describe() const { return testing::Describe(entry_->name, args_); }

}  // namespace foothill::testing
