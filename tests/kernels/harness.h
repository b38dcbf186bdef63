// Running a lambda as a kernel, through the public interface.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "foothill/foothill.h"
#include "tikicpulib.h"

namespace foothill::testing {

/// An allocation of exactly `count` elements.
template <class T>
class Gm {
 public:
  /// Never written.
  explicit Gm(size_t count)
      : count_(count),
        data_(static_cast<T*>(AscendC::GmAlloc(count * sizeof(T))), AscendC::GmFree) {}

  explicit Gm(const std::vector<T>& values) : Gm(values.size()) {
    std::copy(values.begin(), values.end(), data());
  }

  Gm(size_t count, T value) : Gm(std::vector<T>(count, value)) {}

  T* data() const { return data_.get(); }
  size_t size() const { return count_; }
  std::vector<T> values() const { return {data(), data() + count_}; }

  /// With no declared size.
  AscendC::GlobalTensor<T> tensor() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data());
    return tensor;
  }

 private:
  size_t count_;
  std::shared_ptr<T> data_;
};

struct Outcome {
  aclError status;  // Of the stream's synchronisation.
  foothillKernelStats stats;
  std::string reports;  // All that went to stderr.
};

Outcome Launch(int64_t blocks, const std::function<void()>& kernel);

/// Fails the test on any report.
Outcome LaunchCleanly(int64_t blocks, const std::function<void()>& kernel);

}  // namespace foothill::testing
