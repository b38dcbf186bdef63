// What the runtime reads from the system's files, and how it writes its own.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "runtime/cgroup.h"
#include "runtime/whole_file.h"

namespace foothill {
namespace {

namespace fs = std::filesystem;

class Files : public ::testing::Test {
 protected:
  Files() { EXPECT_NE(mkdtemp(root.data()), nullptr); }
  ~Files() override { fs::remove_all(root); }

  void Put(const std::string& path, const std::string& text) const {
    fs::create_directories(fs::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  std::string Get(const std::string& path) const {
    std::ifstream file(root + path);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::string root = ::testing::TempDir() + "foothill-XXXXXX";
};

TEST_F(Files, TheTightestLimitOfAGroupAndThoseAboveItHolds) {
  Put("/proc/self/cgroup", "0::/slice/job");
  Put("/proc/self/mountinfo",
      "22 1 0:5 / /proc rw - proc proc rw\n30 20 0:26 / /cg rw shared:9 - cgroup2 cgroup2 rw");
  Put("/cg/slice/cpu.max", "250000 100000");
  Put("/cg/slice/memory.max", "9000");
  Put("/cg/slice/memory.current", "8500");
  Put("/cg/slice/memory.stat", "anon 8000\ninactive_file 100");
  Put("/cg/slice/job/cpu.max", "max 100000");
  Put("/cg/slice/job/memory.max", "4000");
  Put("/cg/slice/other/cpu.max", "1000 100000");
  const GroupLimits limits = ReadGroupLimits(root);
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.memory, 4000);
  EXPECT_EQ(limits.free_memory, 600);
}

TEST_F(Files, AContainerMayMountItsOwnGroupOfVersionOne) {
  Put("/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/box/1\n3:memory:/box/1/inner");
  Put("/proc/self/mountinfo",
      "31 20 0:27 /box/1 /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
      "32 20 0:28 /box/1 /cg/mem rw - cgroup cgroup rw,memory\n"
      "33 20 0:28 /box/12 /elsewhere rw - cgroup cgroup rw,memory");
  Put("/cg/cpu/cpu.cfs_quota_us", "200000");
  Put("/cg/cpu/cpu.cfs_period_us", "100000");
  Put("/cg/mem/memory.limit_in_bytes", "9223372036854771712");
  Put("/cg/mem/inner/memory.limit_in_bytes", "5000");
  Put("/elsewhere/memory.limit_in_bytes", "1");
  EXPECT_EQ(ReadGroupLimits(root).cores, 2);
  EXPECT_EQ(ReadGroupLimits(root).memory, 5000);
  EXPECT_EQ(ReadGroupLimits(root + "/none").cores, GroupLimits::kNone);
}

TEST_F(Files, AWriteThatFailsLeavesTheOldFileAndNoOther) {
  Put("/trace", "old");
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small = {100, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::error_code error = WriteWholeFile(root + "/trace", std::string(101, 'x'));
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(error, std::errc::file_too_large);
  EXPECT_EQ(Get("/trace"), "old\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(root), {}), 1);
}

TEST_F(Files, AWriteFollowsALinkAndKeepsTheMode) {
  Put("/real/trace", "old");
  fs::permissions(root + "/real/trace", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real/trace", root + "/link");
  EXPECT_FALSE(WriteWholeFile(root + "/link", "new"));
  EXPECT_EQ(Get("/real/trace"), "new");
  EXPECT_EQ(fs::status(root + "/link").permissions(), fs::perms{0600});
  EXPECT_FALSE(WriteWholeFile("/dev/null", "new"));
  EXPECT_EQ(CheckFileWritable(root + "/real"), std::errc::is_a_directory);
  EXPECT_EQ(CheckFileWritable(root + "/none/trace"), std::errc::no_such_file_or_directory);
}

}  // namespace
}  // namespace foothill
