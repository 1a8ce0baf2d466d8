#include "base/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

#include "base/bad_data.h"
#include "base/errors.h"

namespace isolens::os {
namespace {

std::string cause_of(int error_number) { return std::generic_category().message(error_number); }

/// Unlike std::filesystem::canonical, this also follows a link to a file that is yet to be made.
std::filesystem::path follow_links(std::filesystem::path path) {
  // Linux gives up at the same depth.
  constexpr int max_links = 40;
  for (int link = 0; link < max_links; ++link) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

std::string path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

/// Opens a file with no name, which vanishes however the program ends. Returns -1 where the system has none.
int open_unnamed([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  // Only through /proc can it be named later.
  if (descriptor < 0 || access(path_of(descriptor).c_str(), F_OK) == 0) return descriptor;
  ::close(descriptor);
#endif
  return -1;
}

/// Offers names beside `target` to `take`, which returns zero or an error number, until one is free.
template <class Take>
std::filesystem::path take_temporary_name(const std::filesystem::path& target, Take take,
                                          const std::filesystem::path& shown_path) {
  for (int attempt = 0;; ++attempt) {
    std::filesystem::path name = target.parent_path() / ("isolens-" + std::to_string(getpid()) + "-" +
                                                         std::to_string(attempt) + ".part");
    const int error_number = take(name.c_str());
    if (error_number == 0) return name;
    if (error_number != EEXIST) throw OutputError(shown_path.string(), cause_of(error_number));
  }
}

/// Returns zero or an error number. Some file systems have no hard links, and others no exclusive rename.
int rename_exclusively(const char* from, const char* to) {
#ifdef RENAME_NOREPLACE
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
  if (errno == EEXIST) return EEXIST;
#endif
  if (link(from, to) != 0) return errno;
  unlink(from);
  return 0;
}

}  // namespace

// Without O_NONBLOCK, opening a pipe would wait for a writer.
InputFile::InputFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw BadData(cause_of(errno));
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    throw BadData(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
  }
  size_ = static_cast<uint64_t>(status.st_size);
}

InputFile::~InputFile() { ::close(descriptor_); }

size_t InputFile::read_at(uint64_t offset, std::span<std::byte> bytes) const {
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count =
        pread(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw BadData(cause_of(errno));
    if (count > 0) done += static_cast<size_t>(count);
  }
  return done;
}

OutputFile::OutputFile(const std::filesystem::path& path, Mode mode)
    : shown_path_(path), target_(mode == Mode::replace ? follow_links(path) : path) {
  struct stat earlier{};
  if (mode == Mode::add) {
    create_temporary();
  } else if (stat(path.c_str(), &earlier) != 0) {
    if (errno != ENOENT) fail(errno);
    create_temporary();
  } else if (S_ISREG(earlier.st_mode)) {
    // A rename would replace a read-only file without complaint.
    if (access(path.c_str(), W_OK) != 0) fail(errno);
    create_temporary();
    fchmod(descriptor_, earlier.st_mode & 0777);
  } else {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::adopt_temporary(std::filesystem::path name) {
  temporary_ = std::move(name);
  guard_.emplace(temporary_);
}

void OutputFile::create_temporary() {
  std::error_code error;
  // Once the folders are made, such a path could lead to a file that no check has seen, and replace it.
  std::filesystem::path folder;
  for (const std::filesystem::path& part : target_.parent_path()) {
    folder /= part;
    if (part == ".." && !std::filesystem::exists(folder, error)) fail(ENOENT);
  }
  if (target_.has_parent_path()) std::filesystem::create_directories(target_.parent_path(), error);
  if (error) fail(error.value());
  descriptor_ = open_unnamed(target_.parent_path());
  if (descriptor_ >= 0) return;
  adopt_temporary(take_temporary_name(
      target_,
      [&](const char* name) {
        descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return descriptor_ >= 0 ? 0 : errno;
      },
      shown_path_));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail(errno);
    if (count > 0) bytes = bytes.subspan(static_cast<size_t>(count));
  }
}

void OutputFile::close() {
  // An unnamed file gets its temporary name now. Anything else without one is a pipe or a device.
  if (struct stat status{};
      temporary_.empty() && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    const std::string unnamed = path_of(descriptor_);
    adopt_temporary(take_temporary_name(
        target_,
        [&](const char* name) {
          return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
        },
        shown_path_));
  }
  // Network file systems report a full disk only here.
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void OutputFile::commit() {
  close();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
  guard_.reset();
}

bool OutputFile::commit_if_free(const std::filesystem::path& path) {
  close();
  shown_path_ = path;
  const int error_number = rename_exclusively(temporary_.c_str(), path.c_str());
  if (error_number == EEXIST) return false;
  if (error_number != 0) fail(error_number);
  temporary_.clear();
  guard_.reset();
  return true;
}

void OutputFile::fail(int error_number) const {
  throw OutputError(shown_path_.string(), cause_of(error_number));
}

}  // namespace isolens::os
