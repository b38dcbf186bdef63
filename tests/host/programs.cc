#include "host/programs.h"

#include <sys/wait.h>
#include <unistd.h>

#include "catalog/catalog.h"

namespace foothill::testing {
namespace {

int Occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

std::string OutputOf(const std::function<void()>& program) {
  std::fflush(nullptr);
  ::testing::internal::CaptureStderr();
  const pid_t child = fork();
  if (child == 0) {
    program();
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  const std::string output = ::testing::internal::GetCapturedStderr();
  EXPECT_EQ(status, 0) << output;
  return output;
}

void Note(int status) {
  if (status != ACL_SUCCESS) std::fprintf(stderr, "failed: %s\n", aclGetRecentErrMsg());
}

void ExpectOnlyFaultyTrips(const std::function<void(bool faulty)>& program,
                           const std::vector<std::string>& texts) {
  EXPECT_EQ(OutputOf([&] { program(false); }), "");
  const std::string output = OutputOf([&] { program(true); });
  EXPECT_THAT(output, ::testing::StartsWith(texts[0]));
  for (const std::string& text : texts) EXPECT_THAT(output, ::testing::HasSubstr(text));
  EXPECT_EQ(Occurrences(output, "  help: "), 1) << output;
  EXPECT_EQ(Occurrences(output, "failed: "), output.starts_with("error") ? 1 : 0) << output;
}

aclTensor* Floats(void* data, int64_t count, int64_t stride, int64_t offset) {
  return aclCreateTensor(&count, 1, ACL_FLOAT, &stride, offset, ACL_FORMAT_ND, &count, 1, data);
}

aclrtStream NewStream() {
  aclrtStream stream = nullptr;
  Note(aclrtCreateStream(&stream));
  return stream;
}

aclOpExecutor* PlanCopy(aclTensor* from, aclTensor* to) {
  const catalog::Word arguments[] = {{from}, {to}};
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Note(catalog::Find("Real")->plan(arguments, &size, &executor));
  return executor;
}

void RunCopy(aclOpExecutor* executor, aclrtStream stream) {
  Note(catalog::Find("Real")->run(nullptr, 0, executor, stream));
}

void Download(const void* device, size_t bytes) {
  std::vector<char> host(bytes);
  Note(aclrtMemcpy(host.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

}  // namespace foothill::testing
