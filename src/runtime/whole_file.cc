#include "runtime/whole_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

namespace foothill {
namespace {

namespace fs = std::filesystem;

std::error_code LastError() { return {errno, std::generic_category()}; }

/// Where the links lead, whether or not a file is there.
fs::path FinalTarget(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

std::error_code WriteAndClose(int file, std::string_view text, bool durably) {
  std::error_code error;
  while (!text.empty() && !error) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) error = LastError();
    if (written > 0) text.remove_prefix(written);
  }
  if (!error && durably && fsync(file) != 0) error = LastError();
  if (close(file) != 0 && !error) error = LastError();
  return error;
}

}  // namespace

std::error_code CheckFileWritable(const std::string& path) {
  struct stat old = {};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) return std::make_error_code(std::errc::is_a_directory);
    if (access(path.c_str(), W_OK) != 0) return LastError();
    if (!S_ISREG(old.st_mode)) return {};
  } else if (errno != ENOENT || path.empty()) {
    return LastError();
  }
  const fs::path folder = FinalTarget(path).replace_filename(".");
  return access(folder.c_str(), W_OK) == 0 ? std::error_code() : LastError();
}

std::error_code WriteWholeFile(const std::string& path, std::string_view text) {
  if (const std::error_code error = CheckFileWritable(path)) return error;
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  struct stat output = {};
  const bool is_stdout = exists && fstat(STDOUT_FILENO, &output) == 0 &&
                         output.st_dev == old.st_dev && output.st_ino == old.st_ino;
  if (exists && (is_stdout || !S_ISREG(old.st_mode))) {
    const int file = is_stdout ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    return file < 0 ? LastError() : WriteAndClose(file, text, false);
  }

  const fs::path target = FinalTarget(path);
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  const fs::path part = target.parent_path() / fmt::format(".foothill-{}-{}.part", gettid(), now);
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  const int file = open(part.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) return LastError();
  if (exists) fchmod(file, mode);  // Not every file system allows it.
  std::error_code error = WriteAndClose(file, text, true);
  if (!error) fs::rename(part, target, error);
  if (error) unlink(part.c_str());
  return error;
}

}  // namespace foothill
