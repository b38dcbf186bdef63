// Measures the worst error of operators, and fails if one is above its declared bound.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>
#include <stdexcept>

#include "acl/acl.h"
#include "foothill/foothill.h"
#include "support/accuracy.h"

namespace foothill::testing {
namespace {

constexpr const char* kUsage =
    R"(usage: foothill-accuracy [--dtype=NAME] [--quick | --dense] [OPERATOR...]

Prints the worst error of each operator and the input where it is. Functions of one variable are
swept over every FLOAT16, BF16 and FLOAT input. Everything else is sampled, against MPFR.

  --dtype=NAME  only this dtype, such as FLOAT or COMPLEX64
  --quick       a 256th of the FLOAT inputs and a 32nd of the samples
  --dense       16 times the samples

FOOTHILL_SIMD and FOOTHILL_THREADS apply. With FOOTHILL_ENGINE=aicore it measures what has an
Ascend C kernel. Equal digests mean equal results.
)";

constexpr int64_t kSampleBatch = 1 << 10;

struct Options {
  std::vector<std::string> ops;
  DTypes dtypes = DTypesOf(Family::kFloat, Family::kComplex);
  int64_t float_step = 1;
  int64_t samples = 1 << 20;
};

bool SameLetters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return tolower(x) == tolower(y); });
}

/// The element-wise operators that are inexact or can be swept, and whose result's dtype follows
/// from the inputs.
std::vector<std::string> MeasuredOperators() {
  std::vector<std::string> ops;
  for (const catalog::EntryPoint& entry : catalog::EntryPoints()) {
    const bool chooses_dtype = std::ranges::count(entry.parameters, catalog::Role::kDataType,
                                                  &catalog::Parameter::role) > 0;
    if (!entry.is_first_form() || chooses_dtype || CaseOf(entry.op).valid_call) continue;
    if (entry.bounds.of_float > 0 || CanSweep(CaseOf(entry.op), ACL_FLOAT)) {
      ops.emplace_back(entry.op);
    }
  }
  return ops;
}

template <class T, class Namer>
T Choose(const char* what, const std::string& word, const std::vector<T>& choices, Namer name_of) {
  std::string valid;
  for (const T& choice : choices) {
    if (SameLetters(word, name_of(choice))) return choice;
    valid += (valid.empty() ? "" : ", ") + std::string(name_of(choice));
  }
  throw std::invalid_argument(what + (" must be one of " + valid + ", but is \"" + word + "\""));
}

Options Parse(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) {
    if (word == "--quick") {
      options.float_step = 256;
      options.samples = Options().samples / 32;
    } else if (word == "--dense") {
      options.samples = Options().samples * 16;
    } else if (word.starts_with("--dtype=")) {
      options.dtypes = {Choose("--dtype", word.substr(8), Options().dtypes,
                               [](aclDataType dtype) { return Info(dtype).name; })};
    } else {
      options.ops.push_back(Choose("OPERATOR", word, MeasuredOperators(), std::identity()));
    }
  }
  if (options.ops.empty()) options.ops = MeasuredOperators();
  return options;
}

/// Merges `measure(0)` to `measure(batches - 1)` in order, so that threads change nothing.
WorstError InParallel(int64_t batches, const std::function<WorstError(int64_t)>& measure) {
  std::vector<WorstError> results(batches);
  std::atomic<int64_t> next = 0;
  std::vector<std::future<void>> workers(foothillGetNumThreads());
  const ScopedSettings settings(1);
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (int64_t batch = 0; (batch = next++) < batches;) results[batch] = measure(batch);
      mpfr_free_cache();
    });
  }
  for (auto& worker : workers) worker.get();
  WorstError worst;
  for (const WorstError& result : results) worst.Merge(result);
  return worst;
}

/// Prints one row, and says whether the bound holds.
bool Measure(const OperatorCase& record, aclDataType dtype, const Options& options) {
  const bool swept = CanSweep(record, dtype);
  const int64_t step = dtype == ACL_FLOAT ? options.float_step : 1;
  // MPC's functions take ten times as long as MPFR's.
  const int64_t samples =
      options.samples / (record.complex_function && Info(dtype).is_complex() ? 8 : 1);
  const int64_t count = swept ? (int64_t{1} << 8 * Info(dtype).size) / step : samples;
  const int64_t batch = swept ? count / 256 : kSampleBatch;
  const WorstError worst = InParallel(count / batch, [&](int64_t index) {
    return swept ? Sweep(record, dtype, index * batch * step + index % step, step, batch)
                 : Sample(record, dtype, index, batch);
  });

  const double bound = DeclaredBound(Entry(record.op), worst.result);
  std::printf("| %s | %s | %s 2^%d | %g | %.4f%s | ", record.op.c_str(), Info(dtype).name,
              swept && step == 1 ? "all" : "sample of", std::ilogb(count), bound, worst.ulp,
              worst.ulp <= bound ? "" : " ABOVE THE BOUND");
  if (worst.relative > 0) std::printf("2^%.2f", std::log2(worst.relative));
  std::printf(" | %s | %016llx |\n", worst.input.c_str(),
              static_cast<unsigned long long>(worst.digest));
  std::fflush(stdout);
  return worst.ulp <= bound;
}

int Main(const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--help") > 0) return std::fputs(kUsage, stdout) < 0 ? 1 : 0;
  const Options options = Parse(words);
  if (aclInit(nullptr) != ACL_SUCCESS) throw std::runtime_error(aclGetRecentErrMsg());
  std::printf("Engine: %s. Instruction set: %s\n\n", foothillGetEngine(), foothillGetSimdTarget());
  std::puts("| Operator | Dtype | Inputs | Bound, ULP | Worst, ULP | Relative | At | Digest |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- | --- |");
  bool within = true;
  bool has_measured = false;
  for (const std::string& op : options.ops) {
    for (const aclDataType dtype : options.dtypes) {
      const DTypes& served = OnAiCore() ? CaseOf(op).kernel_dtypes : CaseOf(op).dtypes;
      if (std::ranges::count(served, dtype) == 0) continue;
      within = Measure(CaseOf(op), dtype, options) && within;
      has_measured = true;
    }
  }
  if (!has_measured) {
    throw std::invalid_argument(
        "an OPERATOR must have a chosen dtype on this engine, but none has");
  }
  return within ? 0 : 1;
}

}  // namespace
}  // namespace foothill::testing

int main(int argc, char** argv) {
  try {
    return foothill::testing::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "foothill-accuracy: %s\n", error.what());
    return 2;
  }
}
