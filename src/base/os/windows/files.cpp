#include "base/os/files.h"

#include <fmt/format.h>
#include <io.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/os/paths.h"
#include "base/os/windows/handle.h"

namespace isolens::os {
namespace {

/// One call moves less than 4 GiB, and a network's share may refuse far less.
constexpr size_t largest_transfer = size_t{16} << 20;

std::string cause_of(DWORD error) {
  if (error == ERROR_SHARING_VIOLATION) return "another program has it open, and does not share it";
  // This one has the words that Linux has, in any language of the system.
  const std::error_condition portable =
      std::system_category().default_error_condition(static_cast<int>(error));
  return portable.message();
}

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

/// Returns -1 if it fails, and GetLastError then says why.
int open_file(const std::filesystem::path& path, DWORD access, DWORD creation) {
  Handle file =
      owned(CreateFileW(path.c_str(), access, share_all, nullptr, creation, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!file) return -1;
  const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(file.get()), 0);
  if (descriptor >= 0) std::ignore = file.release();
  file.reset();
  if (descriptor < 0) SetLastError(ERROR_TOO_MANY_OPEN_FILES);
  return descriptor;
}

/// A virus scanner or a preview holds a file for a moment, so a rename that is refused is tried again.
DWORD rename_patiently(const std::filesystem::path& from, const std::filesystem::path& to, DWORD flags) {
  constexpr DWORD longest_pause_ms = 1024;
  for (DWORD pause_ms = 1;; pause_ms *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), flags) != 0) return ERROR_SUCCESS;
    const DWORD error = GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) return error;
    if (pause_ms > longest_pause_ms) return ERROR_SHARING_VIOLATION;
    Sleep(pause_ms);
  }
}

}  // namespace

std::error_code rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  return {static_cast<int>(rename_patiently(from, to, MOVEFILE_REPLACE_EXISTING)), std::system_category()};
}

InputFile::InputFile(const std::filesystem::path& path)
    : descriptor_(open_file(path, GENERIC_READ, OPEN_EXISTING)) {
  if (descriptor_ < 0) {
    const DWORD error = GetLastError();
    std::error_code ignored;
    throw BadData(std::filesystem::is_directory(path, ignored) ? "it is a folder" : cause_of(error));
  }
  LARGE_INTEGER size{};
  if (GetFileType(handle_of(descriptor_)) != FILE_TYPE_DISK ||
      GetFileSizeEx(handle_of(descriptor_), &size) == 0) {
    _close(descriptor_);
    throw BadData("it is not a regular file");
  }
  size_ = static_cast<uint64_t>(size.QuadPart);
}

InputFile::~InputFile() { _close(descriptor_); }

size_t InputFile::read_at(uint64_t offset, std::span<std::byte> bytes) const {
  size_t done = 0;
  while (done < bytes.size()) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset + done);
    place.OffsetHigh = static_cast<DWORD>((offset + done) >> 32);
    DWORD count = 0;
    const auto wanted = static_cast<DWORD>(std::min(bytes.size() - done, largest_transfer));
    if (ReadFile(handle_of(descriptor_), bytes.data() + done, wanted, &count, &place) == 0 &&
        GetLastError() != ERROR_HANDLE_EOF)
      throw BadData(cause_of(GetLastError()));
    if (count == 0) break;
    done += count;
  }
  return done;
}

OutputFile::OutputFile(const std::filesystem::path& path, Mode mode) : shown_path_(path), target_(path) {
  if (names_a_share(path)) throw OutputError(path.string(), std::string(share_advice));
  const DWORD earlier = mode == Mode::replace ? GetFileAttributesW(path.c_str()) : INVALID_FILE_ATTRIBUTES;
  if (earlier != INVALID_FILE_ATTRIBUTES && (earlier & FILE_ATTRIBUTE_DIRECTORY) != 0)
    throw OutputError(path.string(), std::generic_category().message(EISDIR));
  if (earlier != INVALID_FILE_ATTRIBUTES && (earlier & FILE_ATTRIBUTE_READONLY) != 0)
    fail(ERROR_ACCESS_DENIED);
  create_temporary();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) _close(descriptor_);
  if (!temporary_.empty()) DeleteFileW(temporary_.c_str());
}

void OutputFile::create_temporary() {
  std::error_code error;
  if (target_.has_parent_path() && !std::filesystem::is_directory(target_.parent_path(), error))
    std::filesystem::create_directories(target_.parent_path(), error);
  if (error) throw OutputError(shown_path_.string(), error.message());
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = target_.parent_path() / fmt::format("isolens-{}-{}.part", GetCurrentProcessId(), attempt);
    descriptor_ = open_file(temporary_, GENERIC_WRITE, CREATE_NEW);
    if (descriptor_ < 0 && GetLastError() != ERROR_FILE_EXISTS) fail(static_cast<int>(GetLastError()));
  }
  guard_.emplace(temporary_);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
    if (WriteFile(handle_of(descriptor_), bytes.data(), wanted, &count, nullptr) == 0)
      fail(static_cast<int>(GetLastError()));
  }
}

void OutputFile::close() {
  if (descriptor_ >= 0 && _close(std::exchange(descriptor_, -1)) != 0) fail(static_cast<int>(GetLastError()));
}

void OutputFile::commit() {
  // NTFS records a rename before the data, so a power cut could otherwise leave neither file.
  if (GetFileAttributesW(target_.c_str()) != INVALID_FILE_ATTRIBUTES &&
      FlushFileBuffers(handle_of(descriptor_)) == 0)
    fail(static_cast<int>(GetLastError()));
  close();
  if (const DWORD error = rename_patiently(temporary_, target_, MOVEFILE_REPLACE_EXISTING);
      error != ERROR_SUCCESS)
    fail(static_cast<int>(error));
  temporary_.clear();
  guard_.reset();
}

bool OutputFile::commit_if_free(const std::filesystem::path& path) {
  close();
  shown_path_ = path;
  const DWORD error = rename_patiently(temporary_, path, 0);
  if (error == ERROR_ALREADY_EXISTS) return false;
  if (error != ERROR_SUCCESS) fail(static_cast<int>(error));
  temporary_.clear();
  guard_.reset();
  return true;
}

void OutputFile::fail(int error_number) const {
  throw OutputError(shown_path_.string(), cause_of(static_cast<DWORD>(error_number)));
}

}  // namespace isolens::os
